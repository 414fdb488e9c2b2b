// The functions of libgyre that its JIT calls: the WIT's, under the names that gyre.h gives them less the prefix.

import { Address } from "../../intrinsics";

export declare function compiler_constructor_options(instance: Address, result: Address): u32;
export declare function compiler_method_options_set_target(
  instance: Address,
  options: u64,
  name: Address,
  result: Address,
): u32;
export declare function compiler_method_options_set_optimization_level(
  instance: Address,
  options: u64,
  level: u32,
  result: Address,
): u32;
export declare function compiler_method_options_set_verification(
  instance: Address,
  options: u64,
  isEnabled: u32,
  result: Address,
): u32;
export declare function jit_constructor_session(
  instance: Address,
  options: u64,
  state: Address,
  memory: Address,
  result: Address,
): u32;
export declare function jit_method_session_set_debugging(
  instance: Address,
  session: u64,
  isEnabled: u32,
  result: Address,
): u32;
export declare function jit_method_session_add(instance: Address, session: u64, unit: Address, result: Address): u32;
export declare function jit_method_session_callback(instance: Address, session: u64, index: u32, result: Address): u32;
export declare function jit_method_session_pointer(
  instance: Address,
  session: u64,
  index: u32,
  takesContext: u32,
  result: Address,
): u32;
export declare function jit_result_code_failure_free(instance: Address, result: Address): void;
export declare function compiler_result_list_u8_failure_free(instance: Address, result: Address): void;
