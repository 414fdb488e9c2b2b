// The calls of WASI preview 1, by the names that an import's thunk looks for. Each takes the instance first.

export { wasi_proc_exit } from "./process";
