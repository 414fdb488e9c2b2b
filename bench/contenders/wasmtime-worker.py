"""The worker that compileInWorker describes, for wasmtime. It also writes the compiled ELF image to its first argument.

A job whose module is that image loads it, and compiles nothing.
"""

import json
import re
import sys
import time
from pathlib import Path

import wasmtime

TRAP_STATUS = 134


def answer(**message: object) -> None:
    print(json.dumps(message), flush=True)


def peak_bytes() -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024


def run(engine: wasmtime.Engine, module: wasmtime.Module, job: dict) -> int:
    wasi = wasmtime.WasiConfig()
    wasi.argv = job["args"]
    wasi.env = list(job["env"].items())
    wasi.stdin_file = job["stdin"]
    wasi.stdout_file = job["stdout"]
    wasi.stderr_file = job["stderr"]
    for guest, host in job["preopens"].items():
        wasi.preopen_dir(host, guest)
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    with wasmtime.Store(engine) as store:
        store.set_wasi(wasi)
        try:
            linker.instantiate(store, module).exports(store)["_start"](store)
        except wasmtime.ExitTrap as ending:
            return ending.code
        except wasmtime.Trap:
            return TRAP_STATUS
    return 0


def main(image: str, job: dict) -> None:
    config = wasmtime.Config()
    config.parallel_compilation = False
    engine = wasmtime.Engine(config)
    is_compiled = job["module"] == image
    load = wasmtime.Module.deserialize_file if is_compiled else wasmtime.Module.from_file
    try:
        module = load(engine, job["module"])
    except wasmtime.WasmtimeError as error:
        answer(refusal=" ".join(str(error).split()))
        return
    seconds, peak = time.process_time(), peak_bytes()
    if not is_compiled:
        Path(image).write_bytes(module.serialize())
    answer(seconds=seconds, peakBytes=peak)
    for _request in sys.stdin:
        start = time.process_time()
        status = run(engine, module, job)
        answer(status=status, seconds=time.process_time() - start, peakBytes=peak_bytes())


main(sys.argv[1], json.loads(sys.argv[2]))
