// What `import "gyre/native"` gives under Node and Deno: the `WebAssembly` namespace, with Gyre's code.

export type { Imports } from "./imports.js";
export type { ExportValue, InstanceOptions, Instantiated } from "./instance.js";
export { WebAssembly } from "./namespace.js";
export type { Limits } from "./native-store.js";
export type { ModuleOptions } from "./options.js";
export * from "./standard.js";
export { Store } from "./store.js";
export { Trap, type TrapKind } from "./trap.js";
export type { WasiOptions } from "./wasi.js";
