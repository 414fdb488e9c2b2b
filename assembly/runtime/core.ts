// All that a command can link.

export { attachWasi, start } from "./command";
export { anyFromExtern, newArray, newStruct } from "./heap/allocation";
export {
  arrayCopy,
  arrayFill,
  arrayInitData,
  arrayInitElements,
  newArrayOfData,
  newArrayOfElements,
} from "./heap/arrays";
export { externFromAny } from "./heap/boxes";
export { collectGarbage } from "./heap/collector";
export { defineObjects } from "./heap/constants";
export { captureException, restoreException } from "./heap/exceptions";
export { openProfile, saveProfile } from "./profile/file";
export { countTarget } from "./profile/targets";
export { printF32, printF64, printInteger } from "./report/results";
export { dataDrop, memoryCopy, memoryCopyBetween, memoryFill, memoryGrow, memoryInit } from "./store/memory";
export { sharedMemoryGrow } from "./store/shared-memory";
export { elementDrop, tableCopy, tableFill, tableGrow, tableInit } from "./store/table";
export { memoryNotify, memoryWait } from "./store/waiting";
export { handleSignal } from "./thread/faults";
export { prepareGuestThread, runGuestThread, spawnGuestThread } from "./thread/spawning";
export { handleTimeout, startTimer } from "./thread/timeout";
export { findHandler } from "./thread/unwinder";
export { releaseDescriptors } from "./wasi/pins";
export * from "./wasi/preview1/index";
export { grantDirectories } from "./wasi/setup";
