// The runtime is a module of its own, which Gyre compiles into every output. The linker and compiled code reach its
// functions by these names, and an output holds only those that it can reach.
// Constants lie in the order of the exports, so each kind of output can leave out all behind those that it may need:
// see core.ts, modules.ts and components.ts.

export * from "./components";
export * from "./jit/c/index";
