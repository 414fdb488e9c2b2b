// What JavaScript's interface to wasm needs beyond the C interface. Only raw code has these functions, and only
// host/native/ of the same release calls them, so they are no contract. Those that say so run under `js_enter`.

export { js_describe_exception, js_is_exception, js_name_exception, js_throw } from "./exceptions";
export { js_describe_function, js_function_extern, js_signature_count, js_signature_describe } from "./functions";
export { js_merge } from "./merge";
export { js_mark_references } from "./references";
export { js_enter, js_may_stop, js_store_bytes } from "./store";
export {
  js_define_types,
  js_exact_extern,
  js_exact_import,
  js_exact_signature,
  js_function_has_type,
  js_narrow_extern,
  js_set_tag,
} from "./types";
