// All that a command can link.

export { attachWasi, start } from "./command";
export { createException } from "./exception-heap";
export { dataDrop, memoryCopy, memoryCopyBetween, memoryFill, memoryGrow, memoryInit } from "./memory";
export { printF32, printF64, printInteger } from "./results";
export { handleSignal } from "./signals";
export { elementDrop, tableCopy, tableFill, tableGrow, tableInit } from "./table";
export { handleTimeout, startTimer } from "./timeout";
export { findHandler } from "./unwinder";
export * from "./wasi/index";
export { grantDirectories } from "./wasi/setup";
