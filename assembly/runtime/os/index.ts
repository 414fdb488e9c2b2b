// All that the runtime asks of an operating system, in the terms of types.ts. A system's folder has each of these,
// whether by system calls or by imported functions, and imports nothing of the runtime but its support.
// A handler for faults, alarms or ticks takes `(event, details, registers)`, which only these functions can read.

export { ClockSource, clockResolution, readClock, timeAfter } from "./linux/clocks";
export {
  allowDirectory,
  allowPort,
  beginRules,
  enforceRules,
  installFilter,
  Rules,
  renouncePrivileges,
} from "./linux/confinement";
export { cancelDeadline, Deadline, startDeadline, watchDeadline } from "./linux/deadline";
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
export { sleepUntil, sleepWhile, wakeOne } from "./linux/futex";
export { beginListing, Listing, readNextEntry } from "./linux/listing";
export { closeNameSources, findInHosts, NameSources, openNameSources, readResolverSettings } from "./linux/names";
export {
  CLAIMS_END,
  claimPages,
  commitPages,
  discardPages,
  mapPages,
  mapStack,
  mustClaimPages,
  NO_ROOM_FOR_MEMORY,
  preferPageSize,
  protectPages,
  releasePages,
  reservePages,
} from "./linux/pages";
export { isReadable } from "./linux/probing";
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
export { nameForProfiler } from "./linux/profiler";
export {
  catchFaults,
  causeOfFault,
  contextRegisterOf,
  EventDetails,
  endAsIfUncaught,
  faultAddress,
  handlerStackOf,
  holdAlarm,
  linkRegisterOf,
  programCounterOf,
  Registers,
  setFirstArgument,
  setHandlerStack,
  setProgramCounter,
  stackPointerOf,
  startAlarm,
} from "./linux/signals";
export { readSocketOption, setSocketOption, takeSocketError } from "./linux/socket-options";
export {
  acceptConnection,
  bindSocket,
  connectSocket,
  disconnectSocket,
  listenOn,
  openSocket,
  readEndpoint,
  receiveBytes,
  sendBytes,
  shutDown,
} from "./linux/sockets";
export { isSameFile, readEntryStatus, readStatus, setTimes } from "./linux/status";
export { endThread, joinThread, SystemThread, startThread } from "./linux/threads";
export { Timespec } from "./linux/timespec";
export {
  addInterest,
  isReadyFor,
  prepareWait,
  readinessOf,
  requestedHandle,
  WaitRequest,
  waitForAny,
} from "./linux/waiting";
