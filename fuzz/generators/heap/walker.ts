// The code that hashes what a reference leads to, into the global `$hash`: each object's types, its contents to a given
// depth, and which of the objects that were met before it is.

import type { World } from "./scope.js";
import type { HeapType, ValueType } from "./types.js";
import * as types from "./types.js";

/** With so many objects met, the walk goes no deeper. */
const MOST_MET = 24;
/** Given this, a method only returns its own number. */
export const WHO_ARE_YOU = "(i32.const -77777)";
/** Starts a new walk. */
export const FORGET = "(global.set $metCount (i32.const 0))";

const mix = (word: string): string => `(call $mix ${word})`;
const mixI32 = (value: string): string => `(call $mix-i32 ${value})`;

/** A statement that takes a value into the hash. `depth` is a number, or the code for one. */
export function observation(type: ValueType, value: string, depth: number | string): string {
  const levels = typeof depth === "number" ? `(i32.const ${depth})` : depth;
  switch (types.isReference(type) ? types.topOf(type.heap).name : type) {
    case "i32":
      return mixI32(value);
    case "i64":
      return mix(value);
    case "f32":
      return mixI32(`(i32.reinterpret_f32 ${value})`);
    case "f64":
      return mix(`(i64.reinterpret_f64 ${value})`);
    case "v128":
      return `(call $mix-v128 ${value})`;
    case "func":
      return `(call $walk-function ${value})`;
    case "exn":
      return `(call $walk-exception ${value} ${levels})`;
    case "extern":
      return `(call $walk (any.convert_extern ${value}) ${levels})`;
    default:
      return `(call $walk ${value} ${levels})`;
  }
}

const DEEPER = "(local.get $depth)";
const getter = (type: types.StorageType): string => (types.isPacked(type) ? "get_u" : "get");

/** Those that the type adds to its supertype's. Of a long run of padding, only the ends. */
function ownFields({ name, fields, parent }: HeapType): string {
  const reads = fields.map(({ type }, i) => {
    const isPadding = [i - 1, i, i + 1].every((near) => fields[near]?.type === "v128");
    if (isPadding || i < (parent as HeapType).fields.length) return "";
    const object = `(ref.cast (ref ${name}) (local.get $object))`;
    return observation(types.unpacked(type), `(struct.${getter(type)} ${name} ${i} ${object})`, DEEPER);
  });
  return reads.join(" ");
}

function elements(heap: HeapType): string {
  if (heap.parent !== types.ARRAY) return "";
  const { type } = types.elementOf(heap);
  const array = `(ref.cast (ref ${heap.name}) (local.get $object))`;
  const element = `(array.${getter(type)} ${heap.name} ${array} (local.get $i))`;
  return `(local.set $i (i32.const 0)) ${mixI32(`(local.tee $length (array.len ${array}))`)}
(loop (if (i32.lt_u (local.get $i) (local.get $length)) (then ${observation(types.unpacked(type), element, DEEPER)}
  (local.set $i (call $next-index (local.get $i) (local.get $length))) (br 1))))`;
}

export function walker({ hierarchy, payload }: World): string {
  const cases = hierarchy.defined.map((heap, i) => {
    const contents = heap.kind === "array" ? elements(heap) : ownFields(heap);
    return `(if (ref.test (ref ${heap.name}) (local.get $object)) (then ${mixI32(`(i32.const ${i})`)} ${contents}))`;
  });
  return `(global $hash (mut i64) (i64.const 0))
(global $metCount (mut i32) (i32.const 0))
(table $met ${MOST_MET} eqref)
(func $mix (param i64)
  (global.set $hash (i64.mul (i64.add (i64.rotl (global.get $hash) (i64.const 7)) (local.get 0)) (i64.const 0x2545f4914f6cdd1d))))
(func $mix-i32 (param i32) ${mix("(i64.add (i64.extend_i32_u (local.get 0)) (i64.const 1))")})
(func $mix-v128 (param v128) ${mix("(i64x2.extract_lane 0 (local.get 0))")} ${mix("(i64x2.extract_lane 1 (local.get 0))")})
;; Each element near an array's ends, and ever fewer of those between.
(func $next-index (param $i i32) (param $length i32) (result i32)
  (i32.add (i32.add (local.get $i) (i32.const 1))
    (select (i32.const 0) (i32.shr_u (i32.sub (local.get $length) (local.get $i)) (i32.const 3)) (i32.lt_u (local.get $i) (i32.const 12)))))
(func $walk-function (param funcref)
  (block ${mixI32(`(call_ref $method (ref.null any) ${WHO_ARE_YOU} (ref.cast (ref $method) (br_on_null 0 (local.get 0))))`)}))
(func $walk-exception (param exnref) (param $depth i32)
  (block (result anyref ${types.textOf(payload)}) (try_table (catch $fault 0) (throw_ref (br_on_null 2 (local.get 0)))) (unreachable))
  ${observation(payload, "", DEEPER)} ${observation(types.nullable(types.ANY), "", DEEPER)})
(func $walk (param $object anyref) (param $depth i32) (local $i i32) (local $length i32)
  (if (ref.is_null (local.get $object)) (then ${mixI32("(i32.const -1)")} (return)))
  (if (ref.test (ref i31) (local.get $object))
    (then ${mixI32("(i31.get_s (ref.cast (ref i31) (local.get $object)))")} (return)))
  (loop (if (i32.lt_u (local.get $i) (global.get $metCount)) (then
    (if (ref.eq (table.get $met (local.get $i)) (ref.cast (ref eq) (local.get $object)))
      (then ${mixI32("(i32.sub (i32.const -2) (local.get $i))")} (return)))
    (local.set $i (i32.add (local.get $i) (i32.const 1))) (br 1))))
  (if (i32.lt_s (local.get $depth) (i32.const 0)) (then (return)))
  (if (i32.lt_u (local.get $i) (i32.const ${MOST_MET}))
    (then
      (table.set $met (local.get $i) (ref.cast (ref eq) (local.get $object)))
      (global.set $metCount (i32.add (local.get $i) (i32.const 1))))
    (else (local.set $depth (i32.const 0))))
  (local.set $depth (i32.sub (local.get $depth) (i32.const 1)))
  ${cases.join("\n  ")})`;
}
