// What jit.h declares. libgyre publishes each export that starts with `jit_` or `t_`, behind its prefix.

export * from "../../../../build/generated/tree-operators";
export { takeStatus as jit_take_status } from "../calls";
export { discardCode as jit_free_code, findUnwindRange } from "../code";
export { notifyDebugger } from "../debugger";
export {
  lastMessage as jit_message,
  listPositions as jit_backtrace,
  listTrapPositions as jit_trap_backtrace,
  nameOf as jit_name,
  noteTrap,
} from "../failures";
export { closeFrame as jit_free_frame } from "../frames";
export {
  codeBytesOf as jit_code_bytes,
  dataOf as jit_data,
  failGuardAfter as jit_fail_guard_after,
  serveFunction,
} from "../jit";
export { memoryOf as jit_memory, referenceTo as jit_reference } from "../records";
export { visitRoots as jit_visit_roots } from "../roots";
export { surveyStack } from "../stack-room";
export * from "./handles";
export * from "./nodes";
export { jit_declare, jit_free, jit_new, jit_pointer } from "./session";
export {
  jit_compile,
  jit_compile_entry,
  jit_prepare,
  t_error,
  t_free,
  t_label,
  t_local,
  t_new,
  t_set_file,
  t_token,
} from "./tree";
