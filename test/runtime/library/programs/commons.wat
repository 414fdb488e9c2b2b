(module
  (import "host" "memory" (memory 1 100 shared))
  (func (export "add") (param $times i32)
    (loop
      (drop (i64.atomic.rmw.add (i32.const 0) (i64.const 1)))
      (br_if 0 (local.tee $times (i32.sub (local.get $times) (i32.const 1))))))
  (func (export "wait") (param i64) (result i32) (memory.atomic.wait32 (i32.const 8) (i32.const 0) (local.get 0)))
  (func (export "notify") (param i32) (result i32) (memory.atomic.notify (i32.const 8) (local.get 0)))
  (func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)))
  (func (export "load") (param i32) (result i32) (i32.atomic.load (local.get 0))))
