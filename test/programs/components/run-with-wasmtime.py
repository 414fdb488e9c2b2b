"""Usage: run-with-wasmtime.py COMPONENT SETTINGS ARG...

Runs a command component as `wasmtime run` would, and keeps its compiled code beside it. SETTINGS is JSON.
"""

import json
import sys
from importlib import metadata
from pathlib import Path

import wasmtime
from wasmtime import _ffi
from wasmtime.component import Component, Linker

TRAP_STATUS = 134


def load(engine: wasmtime.Engine, path: Path) -> Component:
    compiled = path.with_suffix(f".{metadata.version('wasmtime')}.cwasm")
    if not compiled.exists() or compiled.stat().st_mtime < path.stat().st_mtime:
        compiled.write_bytes(Component.from_file(engine, path).serialize())
    return Component.deserialize_file(engine, str(compiled))


def configure(settings: dict, arguments: list[str]) -> wasmtime.WasiConfig:
    wasi = wasmtime.WasiConfig()
    wasi.argv = arguments
    wasi.env = list(settings.get("env", {}).items())
    wasi.inherit_stdin()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    for directory in settings.get("directories", []):
        reading = (wasmtime.DirPerms.READ_ONLY, wasmtime.FilePerms.READ_ONLY) if directory.get("readOnly") else ()
        wasi.preopen_dir(directory["host"], directory["guest"], *reading)
    if settings.get("inheritNetwork"):
        # The package has no switch for this, but the library inside it does.
        _ffi.dll.wasi_config_inherit_network(wasi.ptr())
    return wasi


def main(path: Path, settings: dict, arguments: list[str]) -> int:
    engine = wasmtime.Engine()
    component = load(engine, path)
    linker = Linker(engine)
    linker.add_wasip2()
    store = wasmtime.Store(engine)
    store.set_wasi(configure(settings, [path.name, *arguments]))
    name = next(name for name in component.type.exports(engine) if name.startswith("wasi:cli/run@"))
    run = component.get_export_index("run", component.get_export_index(name))
    try:
        return int(linker.instantiate(store, component).get_func(store, run)(store).tag != "ok")
    except wasmtime.ExitTrap as ending:
        return ending.code
    except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
        print(error, file=sys.stderr)
        return TRAP_STATUS


sys.exit(main(Path(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3:]))
