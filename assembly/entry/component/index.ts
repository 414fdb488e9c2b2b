// The core module of the component that wit/gyre.wit describes. The build gives each export the name in its tag.

export { cabi_realloc } from "./arguments";
export * from "./compilation";
export * from "./exhaustion";
export * from "./explain";
export * from "./hosts";
export * from "./jit";
export { collect, collectModules, release } from "./lifetimes";
export * from "./options";
export * from "./osr";
export * from "./raw-code";
export * from "./scripts";
export * from "./validation";
