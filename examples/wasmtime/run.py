"""Does what `wasmtime run --dir . COMPONENT ARG...` does, with wasmtime's Python package: python run.py COMPONENT ARG..."""

import sys

from wasmtime import ExitTrap, Store, WasiConfig
from wasmtime.component import Component, Linker


def main(arguments: list[str]) -> int:
    wasi = WasiConfig()
    wasi.argv = arguments
    wasi.inherit_stdin()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    wasi.preopen_dir(".", ".")
    store = Store()
    store.set_wasi(wasi)

    linker = Linker(store.engine)
    linker.add_wasip2()
    instance = linker.instantiate(store, Component.from_file(store.engine, arguments[0]))
    interface = instance.get_export_index(store, "wasi:cli/run@0.2.0")
    run = instance.get_func(store, instance.get_export_index(store, "run", interface))
    try:
        return 0 if run(store).tag == "ok" else 1
    except ExitTrap as exit_trap:
        return exit_trap.code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
