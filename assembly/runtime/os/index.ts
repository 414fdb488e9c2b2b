// All that the runtime asks of an operating system, in the terms of types.ts. A system's folder has each of these,
// whether by system calls or by imported functions, and imports nothing of the runtime but its support.

// Time.
export { ClockSource, clockResolution, readClock } from "./linux/clocks";
export { cancelDeadline, Deadline, startDeadline, watchDeadline } from "./linux/deadline";
// Directories.
export {
  createDirectoryAt,
  createLinkAt,
  createSymbolicLinkAt,
  currentDirectory,
  openBeneath,
  openEntry,
  openHostDirectory,
  readLinkAt,
  removeAt,
  renameAt,
  WORKING_DIRECTORY,
} from "./linux/directories";
export { installFaultRelay, relayFault } from "./linux/fault-relay";
// Open files and streams.
export {
  advise,
  allocateSpace,
  closeFile,
  inheritedMode,
  isTerminal,
  nullifyStream,
  readableBytes,
  readVectors,
  readVectorsAt,
  seek,
  setMode,
  streamHandle,
  synchronize,
  synchronizeData,
  truncate,
  writeVectors,
  writeVectorsAt,
} from "./linux/files";
export { beginListing, Listing, readNextEntry } from "./linux/listing";
// Address space.
export {
  commitPages,
  mapPages,
  mapStack,
  preferPageSize,
  protectPages,
  releasePages,
  reservePages,
} from "./linux/pages";
// The process.
export {
  argumentsOf,
  exit,
  fillRandom,
  ignoreBrokenPipes,
  ignoreFileSizeLimit,
  Launch,
  readFully,
  setSegmentBase,
  variablesOf,
  writeBytes,
  yieldProcessor,
} from "./linux/process";
// Faults and alarms, whose handlers take `(event, details, registers)`.
export {
  catchFaults,
  causeOfFault,
  contextRegisterOf,
  EventDetails,
  endAsIfUncaught,
  faultAddress,
  handlerStackOf,
  linkRegisterOf,
  programCounterOf,
  Registers,
  setFirstArgument,
  setProgramCounter,
  stackPointerOf,
  startAlarm,
} from "./linux/signals";
export { isSameFile, readEntryStatus, readStatus, setTimes } from "./linux/status";
export { prepareWait, readinessOf, WaitRequest, waitForAny } from "./linux/waiting";
