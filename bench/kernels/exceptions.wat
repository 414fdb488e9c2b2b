;; Throws through four frames and catches, in three of every four turns. It is text because Debian's C++ library for
;; WASI has no exceptions. It traps unless the sum of what came back, by either way, is that of the turns' numbers.
(module
  (tag $number (param i32))
  (memory (export "memory") 1)
  (func $descend (param $depth i32) (param $turn i32) (result i32)
    (if (i32.eqz (local.get $depth))
      (then
        (if (i32.and (local.get $turn) (i32.const 3)) (then (throw $number (local.get $turn))))
        (return (i32.sub (local.get $turn) (i32.const 6)))))
    (i32.add (call $descend (i32.sub (local.get $depth) (i32.const 1)) (local.get $turn)) (local.get $depth)))
  (func (export "_start") (local $turn i32) (local $sum i64)
    (loop $again
      (block $caught (result i32)
        (try_table (result i32) (catch $number $caught) (call $descend (i32.const 3) (local.get $turn))))
      (local.set $sum (i64.add (i64.extend_i32_u) (local.get $sum)))
      (br_if $again (i32.lt_u (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (i32.const 2000000))))
    (if (i64.ne (local.get $sum) (i64.const 1999999000000)) (then unreachable))))
