// The calls of WASI preview 1, by the names that an import's thunk looks for. Each takes the instance first.

export {
  wasi_fd_close,
  wasi_fd_fdstat_get,
  wasi_fd_fdstat_set_flags,
  wasi_fd_fdstat_set_rights,
  wasi_fd_prestat_dir_name,
  wasi_fd_prestat_get,
  wasi_fd_renumber,
} from "./descriptors";
export * from "./files";
export * from "./listing";
export {
  wasi_fd_filestat_get,
  wasi_fd_filestat_set_times,
  wasi_path_filestat_get,
  wasi_path_filestat_set_times,
} from "./metadata";
export * from "./paths";
export { wasi_poll_oneoff } from "./poll";
export * from "./process";
export * from "./sockets";
export * from "./transfer";
export * from "./unstable";
