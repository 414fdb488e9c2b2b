// Sleeps, and waits on handles of any kind.

export { addInterest, isReadyFor, prepareWait, readinessOf, requestedHandle, WaitRequest } from "./requests";
export { waitForAny } from "./wait";
