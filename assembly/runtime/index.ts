// The runtime is a module of its own, which Gyre compiles into every output. The linker and compiled code reach its
// functions by these names, and an output holds only those that it can reach.

export { attachWasi, start } from "./command";
export { createException } from "./exception-heap";
export * from "./library/index";
export { dataDrop, memoryCopy, memoryCopyBetween, memoryFill, memoryGrow, memoryInit } from "./memory";
export { printF32, printF64, printInteger } from "./results";
export { startScript } from "./script";
export { handleSignal } from "./signals";
export { elementDrop, tableCopy, tableFill, tableGrow, tableInit } from "./table";
export { handleTimeout, startTimer } from "./timeout";
export { findHandler } from "./unwinder";
export * from "./wasi/index";
