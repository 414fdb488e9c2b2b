// All that the runtime asks of an operating system, in the terms of types.ts. A system's folder has each of these,
// whether by system calls or by imported functions, and imports nothing of the runtime but its support.

// biome-ignore-start assist/source/organizeImports: grouped by subject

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
export { installFaultRelay, relayFault } from "./linux/fault-relay";

// Time.
export { ClockSource, clockResolution, readClock } from "./linux/clocks";
export { cancelDeadline, Deadline, startDeadline, watchDeadline } from "./linux/deadline";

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
export { prepareWait, readinessOf, WaitRequest, waitForAny } from "./linux/waiting";
export { isSameFile, readEntryStatus, readStatus, setTimes } from "./linux/status";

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
export { beginListing, Listing, readNextEntry } from "./linux/listing";
// biome-ignore-end assist/source/organizeImports: grouped by subject
