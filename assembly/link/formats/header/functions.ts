// The functions that a library has whatever it exports. Each is the runtime's export of the same name, behind the library's prefix.
// Their names and meanings are a contract. None starts with `call_` or `get_`, which belong to the module's exports.

import { Module } from "../../../frontend/wasm/module/module";
import { Options } from "../../../model/options";

export class InterfaceFunction {
  constructor(
    readonly result: string,
    readonly name: string,
    /** `X_` stands for the prefix. */
    readonly parameters: string,
    readonly comment: string,
  ) {}

  declaration(prefix: string): string {
    const comment = this.comment !== "" ? `/* ${this.comment} */\n` : "";
    return `${comment}${this.result}${prefix}_${this.name}(${this.parameters.split("X_").join(`${prefix}_`)});\n`;
  }
}

// biome-ignore format: a table
const ALWAYS: InterfaceFunction[] = [
  new InterfaceFunction("gyre_status ", "store_create", "gyre_store **out", "Fails with GYRE_OUT_OF_RESOURCES, or with GYRE_UNSUPPORTED on an old processor."),
  new InterfaceFunction("gyre_status ", "store_destroy", "gyre_store *", "Frees the store and all in it. Refuses while it runs a guest."),
  new InterfaceFunction("void ", "store_limit_memory", "gyre_store *, uint64_t bytes", "For its memories, tables and objects in all. Set it before they exist."),
  new InterfaceFunction("void ", "store_limit_stack", "gyre_store *, uint64_t bytes", "Has guests run on their caller's stack, and use so much of it. At first they have 512 KiB of the store's own."),
  new InterfaceFunction("gyre_status ", "store_status", "gyre_store *", "Of the last failure."),
  new InterfaceFunction("const char *", "store_message", "gyre_store *", "Of the last failure. It lasts until the next."),
  new InterfaceFunction("size_t ", "store_backtrace", "gyre_store *, gyre_frame *out, size_t room", "The guest's frames at the last failure, innermost first. Gives how many it wrote: at most 32."),
  new InterfaceFunction("uint32_t ", "store_exit_code", "gyre_store *", "After GYRE_EXITED."),
  new InterfaceFunction("gyre_status ", "store_fail", "gyre_store *, const char *message", "Gives GYRE_HOST_ERROR, for a callback to return."),
  new InterfaceFunction("gyre_status ", "instance_create", "gyre_store *, const X_imports *, const gyre_wasi *, X_instance **out", "Runs the start function. The imports and the grants may be null. With a null store, it gets one of its own."),
  new InterfaceFunction("gyre_status ", "instance_destroy", "X_instance *", "Destroys the store that it got as its own. In any other it stays, until that is destroyed."),
  new InterfaceFunction("gyre_store *", "instance_store", "X_instance *", ""),
];

// biome-ignore format: a table
const FOR_MODULES: InterfaceFunction[] = [
  new InterfaceFunction("gyre_extern *", "instance_export", "X_instance *, size_t index", "Null past the last."),
  new InterfaceFunction("gyre_extern *", "instance_find", "X_instance *, const char *name, size_t length", "Null if no export has the name."),
  new InterfaceFunction("size_t ", "import_count", "void", ""),
  new InterfaceFunction("size_t ", "export_count", "void", ""),
  new InterfaceFunction("gyre_status ", "import_describe", "size_t index, gyre_description *out", ""),
  new InterfaceFunction("gyre_status ", "export_describe", "size_t index, gyre_description *out", ""),
  new InterfaceFunction("gyre_status ", "extern_create", "gyre_store *, const gyre_type *, const gyre_value *initial, gyre_extern **out", "A table, memory, global or tag. A null `initial` stands for zero."),
  new InterfaceFunction("void ", "extern_type", "gyre_extern *, gyre_type *out", ""),
  new InterfaceFunction("void *", "extern_address", "gyre_extern *", "Its identity: for a function its gyre_funcref, for a global its gyre_value."),
  new InterfaceFunction("gyre_status ", "function_call", "gyre_store *, gyre_funcref, gyre_value *values", "The results replace the arguments, and need room."),
  new InterfaceFunction("void ", "function_type", "gyre_funcref, gyre_type *out", ""),
  new InterfaceFunction("uint8_t *", "memory_data", "gyre_extern *", "It never moves."),
  new InterfaceFunction("uint64_t ", "memory_size", "gyre_extern *", "In bytes."),
  new InterfaceFunction("int64_t ", "memory_grow", "gyre_extern *, uint64_t pages", "Gives the pages that it had, or -1."),
  new InterfaceFunction("uint64_t ", "table_size", "gyre_extern *", ""),
  new InterfaceFunction("int64_t ", "table_grow", "gyre_extern *, uint64_t count, void *reference", "Gives the size that it had, or -1."),
  new InterfaceFunction("gyre_status ", "table_get", "gyre_extern *, uint64_t index, void **out", ""),
  new InterfaceFunction("gyre_status ", "table_set", "gyre_extern *, uint64_t index, void *reference", "The reference must be of the table's type and store."),
  new InterfaceFunction("gyre_status ", "global_get", "gyre_extern *, gyre_value *out", ""),
  new InterfaceFunction("gyre_status ", "global_set", "gyre_extern *, const gyre_value *", "The value must be of the global's type and store."),
  new InterfaceFunction("void ", "reference_release", "gyre_store *, void *reference", "Once for each time that you got a guest's object or exception. It ignores any other reference."),
  new InterfaceFunction("void ", "reference_retain", "gyre_store *, void *reference", "Counts as getting it once more."),
];

// biome-ignore format: a table
const FOR_COMPONENTS: InterfaceFunction[] = [
  new InterfaceFunction("void *", "alloc", "X_instance *, size_t bytes", "Zeroed memory for a list or string in a callback's result, or null. It is freed with the value that it is part of."),
  new InterfaceFunction("gyre_status ", "string_dup", "X_instance *, X_string_t *out, const char *text", "Copies the text to such memory."),
];

// biome-ignore format: a table
const INTERRUPTION: InterfaceFunction[] = [
  new InterfaceFunction("void ", "store_interrupt", "gyre_store *", "Makes the running call, or else the next, fail with GYRE_INTERRUPTED. For any thread or signal handler."),
  new InterfaceFunction("gyre_status ", "store_set_timeout", "gyre_store *, uint64_t nanoseconds", "Interrupts so long from now, or never for 0. Takes back an interruption that is pending."),
];

// biome-ignore format: a table
const FOR_SHARED_MEMORIES: InterfaceFunction[] = [
  new InterfaceFunction("gyre_status ", "memory_share", "gyre_store *, gyre_extern *memory, gyre_extern **out", "Gives the store an extern for a shared memory of another, which may be running. The memory lasts until all its stores are destroyed."),
];

/** `module` is null for a component. */
export function interfaceFunctions(options: Options, module: Module | null): InterfaceFunction[] {
  let functions = ALWAYS.concat(module ? FOR_MODULES : FOR_COMPONENTS);
  if (module !== null && module.hasSharedMemory) functions = functions.concat(FOR_SHARED_MEMORIES);
  return options.isInterruptible ? functions.concat(INTERRUPTION) : functions;
}
