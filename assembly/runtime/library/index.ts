// What only a library or the runner of scripts links.

export { collectFor } from "../heap/allocation";
export { anyFromHost, externForHost, externFromHost, passFromHost, passToHost } from "../heap/handles";
export { relayFault, watchDeadline } from "../os/index";
export { runScriptThread, startScript } from "../script/runner";
export { growShared } from "../store/shared-memory";
export {
  export_count,
  export_describe,
  extern_type,
  function_type,
  import_count,
  import_describe,
} from "./description";
export { claimFault, relyOnFaults } from "./faults";
export { attachSuppliedGrants } from "./grants";
export { buildExtern, buildShare, extern_create, memory_share } from "./host-externs";
export {
  buildInstance,
  failAfterCallback,
  function_call,
  instance_create,
  instance_destroy,
  instance_export,
  instance_find,
  instance_store,
  trapUnknownImport,
} from "./instance";
export {
  extern_address,
  global_get,
  global_set,
  memory_data,
  memory_grow,
  memory_size,
  reference_release,
  reference_retain,
  table_get,
  table_grow,
  table_set,
  table_size,
} from "./storage";
export {
  store_backtrace,
  store_create,
  store_destroy,
  store_exit_code,
  store_fail,
  store_limit_memory,
  store_limit_stack,
  store_message,
  store_status,
} from "./store";
export { store_interrupt, store_set_timeout } from "./timer";
export { exitByTrap } from "./traps";
