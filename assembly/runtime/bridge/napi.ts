// The functions that the bridge takes from its host process: Node-API's. Most statuses go
// unread: a failure leaves an exception pending in JavaScript.

import { Address } from "../intrinsics";

export type Environment = u64;
export type Value = u64;

export const UNDEFINED: Value = 0;

export declare function napi_get_cb_info(
  environment: Environment,
  call: u64,
  count: Address,
  values: Address,
  receiver: Address,
  data: Address,
): void;
export declare function napi_create_function(
  environment: Environment,
  name: Address,
  length: u64,
  code: Address,
  data: Address,
  result: Address,
): void;
export declare function napi_create_external_arraybuffer(
  environment: Environment,
  start: Address,
  size: u64,
  finalizer: Address,
  hint: u64,
  result: Address,
): void;
export declare function napi_detach_arraybuffer(environment: Environment, buffer: Value): void;
export declare function napi_get_buffer_info(
  environment: Environment,
  view: Value,
  start: Address,
  size: Address,
): void;
export declare function napi_create_string_utf8(
  environment: Environment,
  text: Address,
  length: u64,
  result: Address,
): void;
export declare function napi_set_property(environment: Environment, object: Value, key: Value, value: Value): void;
/** Only the lower half of the status is defined. */
export declare function napi_call_function(
  environment: Environment,
  receiver: Value,
  callee: Value,
  count: u64,
  values: Address,
  result: Address,
): u64;
export declare function napi_adjust_external_memory(environment: Environment, change: i64, total: Address): void;
export declare function napi_create_double(environment: Environment, number: f64, result: Address): u64;
