// The members of the `WebAssembly` namespace.

export { Exception } from "./exception.js";
export { Global } from "./global.js";
export { Instance, instantiate } from "./instance.js";
export { Memory } from "./memory.js";
export { compile, Module, validate } from "./module.js";
export { compileStreaming, instantiateStreaming } from "./streaming.js";
export { Table } from "./table.js";
export { JSTag, Tag } from "./tag.js";
export { CompileError, LinkError, RuntimeError } from "./trap.js";
