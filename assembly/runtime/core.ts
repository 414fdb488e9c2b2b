// All that a command can link.

export { attachWasi, start } from "./command";
export { printF32, printF64, printInteger } from "./report/results";
export { createException } from "./store/exception-heap";
export { dataDrop, memoryCopy, memoryCopyBetween, memoryFill, memoryGrow, memoryInit } from "./store/memory";
export { elementDrop, tableCopy, tableFill, tableGrow, tableInit } from "./store/table";
export { handleSignal } from "./thread/faults";
export { handleTimeout, startTimer } from "./thread/timeout";
export { findHandler } from "./thread/unwinder";
export * from "./wasi/preview1/index";
export { grantDirectories } from "./wasi/setup";
