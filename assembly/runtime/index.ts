// The runtime is a module of its own, which Gyre compiles into every output. The linker and compiled code reach its
// functions by these names, and an output holds only those that it can reach.
// The core comes first, so that its constants do, and a command can leave out the rest.

export * from "./core";
export * from "./library/index";
export * from "./library/javascript/index";
