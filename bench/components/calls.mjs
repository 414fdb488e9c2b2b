// A component that adds two integers many times: by a call within one module, or by one into another component.

export const CALL_COUNT = 200_000_000;

/** These cost nothing to run, and make a function too long to be inlined. */
const BALLAST = "nop ".repeat(1000);
const ADD = `(param i32 i32) (result i32) ${BALLAST} (i32.add (local.get 0) (local.get 1))`;

/** @param {string} name */
const repeating = (name) => `(func (export "${name}") (param $count i32) (result i32) (local $sum i32)
  (loop
    (local.set $sum (call $${name} (local.get $sum) (local.get $count)))
    (br_if 0 (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
  (local.get $sum))`;

/** The caller has a post-return, as real components do, so each of its calls must check that it may leave. */
export const CALLS = `(component
  (component $Adder
    (core module $M (func (export "add") ${ADD}))
    (core instance $m (instantiate $M))
    (func (export "add") (param "a" u32) (param "b" u32) (result u32) (canon lift (core func $m "add"))))
  (component $Caller
    (import "add" (func $add (param "a" u32) (param "b" u32) (result u32)))
    (core func $add (canon lower (func $add)))
    (core module $M
      (import "" "add" (func $between (param i32 i32) (result i32)))
      (func $plain ${ADD})
      ${repeating("plain")} ${repeating("between")}
      (func (export "after") (param i32)))
    (core instance $m (instantiate $M (with "" (instance (export "add" (func $add))))))
    ${["plain", "between"]
      .map(
        (name) => `(func (export "${name}") (param "count" u32) (result u32)
      (canon lift (core func $m "${name}") (post-return (core func $m "after"))))`,
      )
      .join("\n")})
  (instance $adder (instantiate $Adder))
  (instance $caller (instantiate $Caller (with "add" (func $adder "add"))))
  (export "plain" (func $caller "plain"))
  (export "between" (func $caller "between")))`;
