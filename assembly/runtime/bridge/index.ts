// The add-on through which Node and Deno reach native code. Like the runtime it is a module of its own, which Gyre
// compiles; the build does that once for each target. It knows nothing of wasm. host/native/bridge.ts is its other half.

export { callFunction, enterCode, takeStatus } from "../jit/calls";
export { addThunk, beginCode, discardCode, findUnwindRange, installCode, invalidateCode, stageCode } from "../jit/code";
export { notifyDebugger } from "../jit/debugger";
export { listPositions, listTrapPositions, noteTrap } from "../jit/failures";
export { addFunction, closeJit, codeBytesOf, failGuardAfter, openJit, serveFunction, setBody } from "../jit/jit";
export { surveyStack } from "../jit/stack-room";
export { textLength } from "../support/text";
export { abandon, call, enter, resume, runGuest, suspend, switchTo } from "./calls";
export { addRoot, listRoots, mayStopJit } from "./jit";
export { detach, protect, readBytes, release, reserve, view, weigh, writeBytes, writeCode } from "./pages";
export { napi_register_module_v1 } from "./registration";
export { endThread, returnTicket } from "./teardown";
export { abandonGuest, askEngine, checkGuest } from "./watch";
