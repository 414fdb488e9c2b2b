// The calls of WASI 0.2, by the names that model/wasi-interfaces.ts gives them.

export { advanceLookup } from "../network/lookup";
export * from "./clocks";
export * from "./command";
export * from "./errors";
export { wasi2_filesystem_error_code } from "./files/codes";
export {
  wasi2_advise,
  wasi2_append_via_stream,
  wasi2_get_directories,
  wasi2_get_flags,
  wasi2_read_at,
  wasi2_read_via_stream,
  wasi2_set_size,
  wasi2_sync,
  wasi2_sync_data,
  wasi2_write_at,
  wasi2_write_via_stream,
} from "./files/descriptors";
export * from "./files/listing";
export * from "./files/metadata";
export * from "./files/paths";
export { wasi2_block, wasi2_poll, wasi2_ready, wasi2_subscribe } from "./poll";
export * from "./random";
export { wasi2_drop } from "./resources";
export * from "./sockets/names";
export * from "./sockets/options";
export {
  wasi2_address_family,
  wasi2_create_tcp_socket,
  wasi2_create_udp_socket,
  wasi2_finish_bind,
  wasi2_instance_network,
  wasi2_local_address,
  wasi2_remote_address,
  wasi2_start_bind,
} from "./sockets/sockets";
export * from "./sockets/tcp";
export * from "./sockets/udp";
export * from "./streams";
