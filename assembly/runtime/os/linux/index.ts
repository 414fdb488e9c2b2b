// Linux: all of os/index.ts, by system calls.

export { ClockSource, clockResolution, readClock, timeAfter } from "./clocks";
export { cancelDeadline, Deadline, startDeadline, watchDeadline } from "./deadline";
export {
  createDirectoryAt,
  createLinkAt,
  createSymbolicLinkAt,
  currentDirectory,
  describeTooManyFiles,
  LINKS_TELL_DIRECTORIES,
  openBeneath,
  openEntry,
  openHostDirectory,
  readLinkAt,
  removeAt,
  renameAt,
  WORKING_DIRECTORY,
} from "./directories";
export { installFaultRelay, relayFault } from "./fault-relay";
export {
  advise,
  allocateSpace,
  closeFile,
  describeNoNullStream,
  HANDLES_KEEP_MODE,
  inheritedMode,
  isTerminal,
  nullifyStream,
  OFFSETS_DISTURB_POSITION,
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
} from "./files";
export { sleepUntil, sleepWhile, wakeOne } from "./futex";
export { beginListing, Listing, readNextEntry } from "./listing";
export { appendToLog, openLog, readLog } from "./log";
export { closeNameSources, findInHosts, NameSources, openNameSources, readResolverSettings } from "./names";
export {
  CLAIMS_END,
  claimPages,
  commitPages,
  discardPages,
  LENDS_LOW_ADDRESSES,
  LIMITS_ADDRESS_SPACE,
  mapPages,
  mapStack,
  mustClaimPages,
  NO_ROOM_FOR_MEMORY,
  preferPageSize,
  protectPages,
  releasePages,
  reservePages,
} from "./pages";
export { isReadable } from "./probing";
export {
  argumentsOf,
  exit,
  fillRandom,
  ignoreBrokenPipes,
  ignoreFileSizeLimit,
  Launch,
  launchOf,
  readFully,
  respellVariables,
  setMemoryBase,
  targetName,
  variablesOf,
  writeBytes,
  yieldProcessor,
} from "./process";
export { hideFromUnwinder, nameForProfiler, showToUnwinder } from "./profiler";
export {
  catchFaults,
  causeOfFault,
  contextRegisterOf,
  EventDetails,
  endAsIfUncaught,
  faultAddress,
  handlerStackOf,
  holdAlarm,
  leaveHandler,
  linkRegisterOf,
  programCounterOf,
  Registers,
  resumeAlarm,
  setFirstArgument,
  setHandlerStack,
  setProgramCounter,
  stackPointerOf,
  startAlarm,
  stopAlarm,
} from "./signals";
export { readSocketOption, setSocketOption, takeSocketError } from "./socket-options";
export {
  acceptConnection,
  bindSocket,
  closeSocket,
  connectSocket,
  disconnectSocket,
  listenOn,
  openSocket,
  readEndpoint,
  receiveBytes,
  SOCKETS_ARE_FILES,
  sendBytes,
  shutDown,
} from "./sockets";
export { borrowStack, lendOwnStack, MAPS_STACKS, noRoomForStack, prepareStack } from "./stacks";
export { isSameFile, readEntryStatus, readStatus, setTimes } from "./status";
export { endThread, joinThread, SystemThread, startThread } from "./threads";
export { Timespec } from "./timespec";
export {
  addInterest,
  isReadyFor,
  prepareWait,
  readinessOf,
  requestedHandle,
  WaitRequest,
  waitForAny,
} from "./waiting";
