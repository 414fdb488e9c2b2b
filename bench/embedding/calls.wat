(module
  (import "env" "next" (func $next (param i32) (result i32)))
  (memory 1)
  (func (export "next") (param i32) (result i32) (i32.add (local.get 0) (i32.const 1)))
  (func (export "count") (param $end i32) (result i32) (local $value i32)
    (loop (br_if 0 (i32.lt_u (local.tee $value (call $next (local.get $value))) (local.get $end))))
    (local.get $value)))
