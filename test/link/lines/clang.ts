import { delimiter } from "node:path";

const directories = (process.env.PATH ?? "").split(delimiter);

/** clang would run the wasm-opt that npm puts on the path, which leaves DWARF 5 as it is while it moves the code. */
export const WITHOUT_WASM_OPT = {
  ...process.env,
  PATH: directories.filter((path) => !path.includes("node_modules")).join(delimiter),
};
