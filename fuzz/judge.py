"""wasmtime's side of judge.ts: a request on each line of standard input, and its answer on a line of output."""

import json
import sys
from base64 import b64decode

import wasmtime
from wasmtime import _ffi
from wasmtime.component import Component, Linker

FUEL_PER_CALL = 10_000_000
SINGLE_PASS = 1
# Far more than a generated memory has. An array in the collected heap could otherwise take gigabytes.
MOST_MEMORY_BYTES = 16 << 20
# Where these happen is an engine's own affair, so nothing from there on can be compared.
EXHAUSTIONS = ["STACK_OVERFLOW", "OUT_OF_FUEL", "ALLOCATION_TOO_LARGE"]

COMPONENT_FEATURES = {"map": True, "implements": True, "async": False, "canonical_names": False, "accessors": False}


def make_engine(counts_fuel: bool) -> wasmtime.Engine:
    """With the features that `gyre check` accepts."""
    config = wasmtime.Config()
    config.parallel_compilation = False
    config.cranelift_opt_level = "none"
    _ffi.wasmtime_config_cranelift_regalloc_algorithm_set(config.ptr(), SINGLE_PASS)
    _ffi.wasmtime_config_native_unwind_info_set(config.ptr(), False)
    config.memory_init_cow = False
    config.consume_fuel = counts_fuel
    for feature in ["exceptions", "function_references", "gc", "memory64", "multi_memory", "tail_call", "threads"]:
        setattr(config, f"wasm_{feature}", True)
    config.wasm_wide_arithmetic = True
    _ffi.wasmtime_config_wasm_custom_page_sizes_set(config.ptr(), True)
    _ffi.wasmtime_config_shared_memory_set(config.ptr(), True)
    _ffi.wasmtime_config_wasm_compact_imports_set(config.ptr(), False)
    for feature, is_on in COMPONENT_FEATURES.items():
        getattr(_ffi, f"wasmtime_config_wasm_component_model_{feature}_set")(config.ptr(), is_on)
    return wasmtime.Engine(config)


def refusal(engine: wasmtime.Engine, module: bytes) -> str:
    try:
        wasmtime.Module.validate(engine, module)
        return ""
    except wasmtime.WasmtimeError as error:
        return " ".join(str(error).split())


def ending(error: Exception) -> str:
    if isinstance(error, wasmtime.Trap) and error.trap_code is not None:
        return error.trap_code.name
    if "GC heap out of memory" in str(error):
        return "ALLOCATION_TOO_LARGE"
    return "UNCAUGHT_EXCEPTION" if "thrown Wasm exception" in str(error) else f"ERROR {error}"


def outcomes(engine: wasmtime.Engine, binary: bytes, names: list[str], counts_fuel: bool) -> list[str]:
    """Of instantiation, and then of each call up to the first exhaustion."""
    if refusal(engine, binary):
        return ["REFUSED"]
    with wasmtime.Store(engine) as store:
        store.set_limits(memory_size=MOST_MEMORY_BYTES)
        if counts_fuel:
            store.set_fuel(FUEL_PER_CALL)
        try:
            with wasmtime.Module(engine, binary) as module:
                exports = wasmtime.Instance(store, module, []).exports(store)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            return [] if ending(error) in EXHAUSTIONS else [ending(error)]
        results = ["INSTANCE"]
        for name in names:
            if counts_fuel:
                store.set_fuel(FUEL_PER_CALL)
            try:
                results.append(str(exports[name](store)))
            except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
                results.append(ending(error))
            if results[-1] in EXHAUSTIONS:
                return results[:-1]
        return results


def component_refusal(engine: wasmtime.Engine, component: bytes) -> str:
    try:
        Component(engine, component).close()
        return ""
    except wasmtime.WasmtimeError as error:
        return " ".join(str(error).split())


def component_outcomes(engine: wasmtime.Engine, binary: bytes, names: list[str]) -> list[str]:
    with wasmtime.Store(engine) as store, Component(engine, binary) as component, Linker(engine) as linker:
        instance = linker.instantiate(store, component)
        results = []
        for name in names:
            try:
                results.append(str(instance.get_func(store, name)(store)))
            except (wasmtime.Trap, wasmtime.WasmtimeError):
                return [*results, "TRAP"]
        return results


def main() -> None:
    engines = {counts_fuel: make_engine(counts_fuel) for counts_fuel in [False, True]}
    for line in sys.stdin:
        request = json.loads(line)
        if "validate" in request:
            answer = [refusal(engines[False], b64decode(module)) for module in request["validate"]]
        elif "validateComponents" in request:
            answer = [component_refusal(engines[False], b64decode(item)) for item in request["validateComponents"]]
        elif "runComponent" in request:
            answer = component_outcomes(engines[False], b64decode(request["runComponent"]), request["names"])
        else:
            may_hang = request["mayHang"]
            answer = outcomes(engines[may_hang], b64decode(request["run"]), request["names"], may_hang)
        print(json.dumps(answer), flush=True)


main()
