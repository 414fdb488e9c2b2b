export * from "./files";
export * from "./gyre";
export * from "./prerequisites";
export * from "./process";
export * from "./test-module";
