// What `import "gyre/native"` gives under Node and Deno: the shape of the `WebAssembly` namespace, with Gyre's code.

export { Global } from "./global.js";
export type { Imports } from "./imports.js";
export { type ExportValue, Instance, type InstanceOptions, type Instantiated, instantiate } from "./instance.js";
export { Memory } from "./memory.js";
export { compile, Module } from "./module.js";
export type { Limits } from "./native-store.js";
export type { ModuleOptions } from "./options.js";
export { Store } from "./store.js";
export { Table } from "./table.js";
export { Tag } from "./tag.js";
export { Trap, type TrapKind } from "./trap.js";
export type { WasiOptions } from "./wasi.js";
