;; An instance sees its own memory grow, whoever grows it, and has no byte before that.
(module $owner
  (memory (export "memory") 0)
  (func (export "byte") (param i32) (result i32) (i32.load8_u (local.get 0)))
  (func (export "field") (param i32) (result i64) (i64.load offset=248 (local.get 0)))
  (func (export "far") (param i32) (result i64) (i64.load offset=249 (local.get 0)))
  (func (export "fixed") (result i32) (i32.load (i32.const 65532))))
(register "owner")
(module $other
  (import "owner" "memory" (memory 0))
  (func (export "grow") (result i32) (memory.grow (i32.const 1))))

(assert_trap (invoke $owner "byte" (i32.const 0)) "out of bounds memory access")
(assert_trap (invoke $owner "field" (i32.const 0)) "out of bounds memory access")
(assert_trap (invoke $owner "fixed") "out of bounds memory access")
(assert_return (invoke $other "grow") (i32.const 0))
(assert_return (invoke $owner "fixed") (i32.const 0))
(assert_return (invoke $owner "byte" (i32.const 65535)) (i32.const 0))
(assert_trap (invoke $owner "byte" (i32.const 65536)) "out of bounds memory access")
(assert_trap (invoke $owner "byte" (i32.const -1)) "out of bounds memory access")
(assert_return (invoke $owner "field" (i32.const 65280)) (i64.const 0))
(assert_trap (invoke $owner "field" (i32.const 65281)) "out of bounds memory access")
(assert_return (invoke $owner "far" (i32.const 65279)) (i64.const 0))
(assert_trap (invoke $owner "far" (i32.const 65280)) "out of bounds memory access")
