// The two symbols by which gdb finds a JIT's code: see runtime/jit/debugger.ts.

import { ByteWriter } from "../../support/byte-writer";

export const DEBUGGER_HOOK_NAME: string = "__jit_debug_register_code";
export const DEBUGGER_LIST_NAME: string = "__jit_debug_descriptor";
const LIST_BYTES: i32 = 32;
const INTERFACE_VERSION: u32 = 1;

export function writeDebuggerList(): ByteWriter {
  const list = new ByteWriter();
  list.write<u32>(INTERFACE_VERSION);
  list.zeros(LIST_BYTES - list.length);
  return list;
}
