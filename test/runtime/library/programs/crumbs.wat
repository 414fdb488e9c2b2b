(module
  (import "host" "memory" (memory 3 (pagesize 1)))
  (func (export "load") (param i32) (result i32) (i32.load8_u (local.get 0))))
