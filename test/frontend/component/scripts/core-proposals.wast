(component
  (core module $m
    (memory 12 16 shared (pagesize 1))
    (func (export "add") (param i32) (result i64)
      (drop (i64.atomic.rmw32.add_u (local.get 0) (i64.const 3)))
      (i64.add (i64.mul_wide_u (i64.atomic.load32_u (local.get 0)) (i64.const -1)))))
  (core instance $i (instantiate $m))
  (func (export "add") (param "at" u32) (result s64) (canon lift (core func $i "add"))))
(assert_return (invoke "add" (u32.const 8)) (s64.const -1))
(assert_trap (invoke "add" (u32.const 12)) "out of bounds memory access")

(component
  (core module $m
    (memory (export "memory") 11 (pagesize 1))
    (data (i32.const 8) "end")
    (func (export "text") (param i32) (result i32)
      (i32.store (i32.const 0) (i32.const 8))
      (i32.store (i32.const 4) (local.get 0))
      (i32.const 0)))
  (core instance $i (instantiate $m))
  (func (export "text") (param "length" u32) (result string)
    (canon lift (core func $i "text") (memory (core memory $i "memory")))))
(assert_return (invoke "text" (u32.const 3)) (str.const "end"))
(assert_trap (invoke "text" (u32.const 4)) "string content out-of-bounds")

(assert_invalid
  (component
    (core module $giver (memory (export "memory") 1 (pagesize 1)))
    (core module $taker (import "giver" "memory" (memory 1)))
    (core instance $i (instantiate $giver))
    (core instance (instantiate $taker (with "giver" (instance $i)))))
  "page")
