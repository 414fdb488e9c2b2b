"""Times one thing, and writes its CPU and wall seconds to descriptor 3.

    timer.py spawn PROGRAM ARG...               a whole process
    timer.py compile COMPONENT OUTPUT THREADS   wasmtime's compiler, on one thread or on all
    timer.py run PRECOMPILED ARG...             wasmtime, from making its engine to the end of wasi:cli/run

Python's own start is left out, which is to wasmtime's advantage.
"""

import json
import os
import sys
import time
from pathlib import Path

import wasmtime
from wasmtime.component import Component, Linker


def spawn(*command: str) -> float:
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"{command[0]} has failed")
    return usage.ru_utime + usage.ru_stime


def compile_component(path: str, output: str, threads: str) -> float:
    start = time.process_time()
    config = wasmtime.Config()
    config.parallel_compilation = threads != "1"
    Path(output).write_bytes(Component.from_file(wasmtime.Engine(config), path).serialize())
    return time.process_time() - start


def run(*arguments: str) -> float:
    start = time.process_time()
    engine = wasmtime.Engine()
    component = Component.deserialize_file(engine, arguments[0])
    linker = Linker(engine)
    linker.add_wasip2()
    wasi = wasmtime.WasiConfig()
    wasi.argv = arguments
    wasi.inherit_stdin()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    wasi.preopen_dir(".", "/data")
    store = wasmtime.Store(engine)
    store.set_wasi(wasi)
    entry = component.get_export_index("run", component.get_export_index("wasi:cli/run@0.2.0"))
    if linker.instantiate(store, component).get_func(store, entry)(store).tag != "ok":
        sys.exit(f"{arguments[0]} has failed")
    return time.process_time() - start


began = time.perf_counter()
seconds = {"spawn": spawn, "compile": compile_component, "run": run}[sys.argv[1]](*sys.argv[2:])
os.write(3, json.dumps({"cpu": seconds, "wall": time.perf_counter() - began}).encode())
