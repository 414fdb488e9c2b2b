// Windows: all of os/index.ts, by the functions of the system's own DLLs. A file of dlls/ has the name of the DLL
// whose functions it declares, since the linker takes an import's module for that.

export { holdAlarm, resumeAlarm, startAlarm, stopAlarm } from "./alarm";
export { cancelDeadline, Deadline, startDeadline, watchDeadline } from "./deadline";
export { installFaultRelay, relayFault } from "./fault-relay";
export { catchFaults, causeOfFault, endAsIfUncaught, faultAddress, leaveHandler } from "./faults";
export * from "./files/index";
export { hideFromUnwinder, nameForProfiler, showToUnwinder } from "./jit-code";
export { exit, ignoreFileSizeLimit, launchOf, targetName } from "./life";
export * from "./network/index";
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
  setMemoryBase,
} from "./pages";
export * from "./process/index";
export {
  contextRegisterOf,
  EventDetails,
  linkRegisterOf,
  programCounterOf,
  Registers,
  setFirstArgument,
  setProgramCounter,
  stackPointerOf,
} from "./registers";
export { borrowStack, isReadable, lendOwnStack, MAPS_STACKS, noRoomForStack, prepareStack } from "./stacks";
export { handlerStackOf, setHandlerStack } from "./thread-state";
export { endThread, joinThread, SystemThread, startThread } from "./threads";
export * from "./waiting/index";
