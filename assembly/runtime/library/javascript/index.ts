// What JavaScript's interface to wasm needs beyond the C interface. Only raw code has these functions, and only
// host/native/ of the same release calls them, so they are no contract. Those that say so run under `js_enter`.

export * from "./exceptions";
export * from "./functions";
export { js_merge } from "./merge";
export * from "./objects";
export { js_mark_references } from "./references";
export { js_enter, js_may_stop, js_store_bytes } from "./store";
export * from "./types";
