// What the runtime exports only on Windows: the functions that the system calls, and those that stubs do.

export { onAlarm } from "./alarm";
export { onDeadline } from "./deadline";
export { onGuardedFault } from "./fault-relay";
export { leaveFault, onFault } from "./faults";
export { startProcess } from "./life";
export { findStackFloor } from "./stacks";
export { onThreadStart } from "./threads";
