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
export {
  wasi_fd_advise,
  wasi_fd_allocate,
  wasi_fd_datasync,
  wasi_fd_filestat_set_size,
  wasi_fd_seek,
  wasi_fd_sync,
  wasi_fd_tell,
} from "./files";
export { wasi_fd_readdir } from "./listing";
export {
  wasi_fd_filestat_get,
  wasi_fd_filestat_set_times,
  wasi_path_filestat_get,
  wasi_path_filestat_set_times,
} from "./metadata";
export {
  wasi_path_create_directory,
  wasi_path_link,
  wasi_path_open,
  wasi_path_readlink,
  wasi_path_remove_directory,
  wasi_path_rename,
  wasi_path_symlink,
  wasi_path_unlink_file,
} from "./paths";
export { wasi_poll_oneoff } from "./poll";
export {
  wasi_args_get,
  wasi_args_sizes_get,
  wasi_clock_res_get,
  wasi_clock_time_get,
  wasi_environ_get,
  wasi_environ_sizes_get,
  wasi_proc_exit,
  wasi_proc_raise,
  wasi_random_get,
  wasi_sched_yield,
} from "./process";
export { wasi_sock_accept, wasi_sock_recv, wasi_sock_send, wasi_sock_shutdown } from "./sockets";
export { wasi_fd_pread, wasi_fd_pwrite, wasi_fd_read, wasi_fd_write } from "./transfer";
export {
  wasi_unstable_fd_filestat_get,
  wasi_unstable_fd_seek,
  wasi_unstable_path_filestat_get,
  wasi_unstable_poll_oneoff,
} from "./unstable";
