// Functions that every random program has, each small enough to be inlined. They take two i32 and give one.

const BODIES = [
  "(i32.sub (local.get 0) (local.get 1))",
  // Early returns, one of them with a value left on the stack.
  "(if (i32.lt_s (local.get 0) (local.get 1)) (then (return (local.get 1)))) (local.get 0)",
  "(i32.add (br_if 0 (local.get 0) (i32.and (local.get 1) (i32.const 2))) (i32.const 5))",
  // A loop that is left by a return, and one that counts on a fresh local being zero.
  `(loop (result i32)
    (if (i32.lt_u (local.get 0) (i32.const 9)) (then (return (local.get 1))))
    (local.set 1 (i32.add (local.get 1) (local.tee 0 (i32.shr_u (local.get 0) (i32.const 7)))))
    (br 0))`,
  `(local i32) (loop (br_if 0 (i32.lt_u (local.tee 2 (i32.add (local.get 2) (i32.const 1))) (i32.popcnt (local.get 0)))))
    (local.get 2)`,
  // Rare traps.
  "(if (i32.eq (local.get 0) (i32.const 77)) (then unreachable)) (local.get 1)",
  "(i32.rem_u (local.get 0) (i32.xor (local.get 1) (i32.const 113)))",
  // Effects.
  "(i32.store (i32.and (local.get 0) (i32.const 255)) (local.get 1)) (i32.load (i32.const 8))",
  "(global.get $i32) (global.set $i32 (local.get 0))",
  // Inlining within inlining.
  "(call $small1 (call $small2 (local.get 1) (local.get 0)) (local.get 1))",
  "(call $small3 (local.get 1) (call $small9 (local.get 0) (local.get 1)))",
];

export const SMALL_FUNCTION_COUNT = BODIES.length;

/** Nothing writes their table, which ends with the only function of the type `$sole`. */
export const SMALL_FUNCTIONS = `(type $small (func (param i32 i32) (result i32)))
(type $sole (func (param i32) (result i32)))
${BODIES.map((body, i) => `(func $small${i} (type $small) ${body})`).join("\n")}
(func $sole (type $sole) (i32.rotl (local.get 0) (i32.const 3)))
(table $smalls ${BODIES.length + 1} funcref)
(elem (table $smalls) (i32.const 0) func ${BODIES.map((_, i) => `$small${i}`).join(" ")} $sole)`;
