export * from "./files";
export * from "./gyre";
export * from "./llvm";
export * from "./modules";
export * from "./prerequisites";
export * from "./process";
export * from "./targets";
export * from "./test-module";
