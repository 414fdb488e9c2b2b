// All that any output but libgyre can link.

export * from "./modules";
export * from "./wasi/preview2/index";

// Likewise behind those: what the code of the canonical ABI calls.

export * from "./component/index";

// What only a component's library links.

export * from "./embedding/index";
