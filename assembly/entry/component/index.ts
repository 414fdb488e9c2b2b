// The core module of the component that wit/gyre.wit describes. scripts/component-exports.mjs writes its exports, and
// says how they find the compiler's calls.

export * from "../../../build/generated/component-exports";
export { cabi_realloc } from "./calls";
export * from "./exhaustion";
