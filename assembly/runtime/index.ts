// The runtime is a module of its own, which Gyre compiles into every output. The linker and compiled code reach its
// functions by these names, and an output holds only those that it can reach.
// Constants lie in the order of the exports, so a command can leave out all behind the core's, and a library those that
// only components need.

export * from "./modules";
export * from "./wasi/preview2/index";

// Likewise behind those: what the code of the canonical ABI calls.

export * from "./component/index";

// What only a component's library links.

export * from "./embedding/index";
