// The add-on through which Node and Deno reach native code. Like the runtime it is a module of its own, which Gyre
// compiles; the build does that once for each target. It knows nothing of wasm. host/native/bridge.ts is its other half.

export { call, enter, resume, runGuest, suspend, switchTo } from "./calls";
export { detach, protect, readBytes, release, reserve, returnTicket, view, writeBytes, writeCode } from "./pages";
export { napi_register_module_v1, releaseStack } from "./registration";
