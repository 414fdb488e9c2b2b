"""Compiles a module through the component's WIT, with no WASI linked: python build.py GYRE_WASM IN OUT [TARGET]"""

import sys
from pathlib import Path

from wasmtime import Store
from wasmtime.component import Component, Linker, Record, Variant


class GyreError(Exception):
    """Gyre refused its input or options."""


class Gyre:
    def __init__(self, component_path: str) -> None:
        self.store = Store()
        component = Component.from_file(self.store.engine, component_path)
        self.instance = Linker(self.store.engine).instantiate(self.store, component)

    def call(self, name: str, *arguments: object, interface: str = "compiler") -> object:
        exports = self.instance.get_export_index(self.store, f"gyre:compiler/{interface}@0.1.0")
        function = self.instance.get_func(self.store, self.instance.get_export_index(self.store, name, exports))
        result = function(self.store, *arguments)
        function.post_return(self.store)
        # wasmtime tags a result only where its two sides could be confused, and only a failure has a message.
        value = result.payload if isinstance(result, Variant) else result
        if isinstance(value, Record) and hasattr(value, "message"):
            raise GyreError(value.message)
        return value

    def compile(self, module: bytes, target: str) -> bytes:
        options = self.call("[constructor]options")
        try:
            self.call("[method]options.set-target", options, target)
            return self.call("compile", module, options)
        finally:
            options.drop(self.store)


def main(component_path: str, source: str, output: str, target: str = "x86_64-linux") -> None:
    try:
        executable = Gyre(component_path).compile(Path(source).read_bytes(), target)
    except GyreError as error:
        sys.exit(str(error))
    Path(output).write_bytes(executable)
    Path(output).chmod(0o755)


if __name__ == "__main__":
    main(*sys.argv[1:])
