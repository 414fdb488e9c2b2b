// What the runtime exports only on Windows: the functions that the system or stubs call, and those that addresses.ts names.

export { onAlarm } from "./alarm";
export { onDeadline } from "./deadline";
export { onGuardedFault } from "./fault-relay";
export { leaveFault, onFault } from "./faults";
export { startProcess } from "./life";
export { endSending, receiveFromSocket, sendToSocket } from "./network/socket-transfer";
export { releaseSocket } from "./network/sockets";
export { findStackFloor } from "./stacks";
export { onThreadStart } from "./threads";
export { selectSockets } from "./waiting/socket-readiness";
