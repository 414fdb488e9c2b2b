export * from "./files";
export * from "./gyre";
export * from "./modules";
export * from "./prerequisites";
export * from "./process";
export * from "./test-module";
