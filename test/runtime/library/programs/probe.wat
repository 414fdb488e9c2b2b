;; What a guest can learn of its surroundings, and ways to fail.
(module
  (import "host" "call" (func $host (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
  (memory (export "memory") 1024)
  (tag $tag)

  (func $half (export "half") (param i32) (result i32)
    (i32.reinterpret_f32 (f32.mul (f32.reinterpret_i32 (local.get 0)) (f32.const 0.5))))
  (func (export "ask_then_halve") (param i32) (result i32) (call $half (call $host (local.get 0))))
  (func (export "now") (result i64) (drop (call $clock (i32.const 1) (i64.const 0) (i32.const 0))) (i64.load (i32.const 0)))
  (func (export "touch") (param i32) (i32.store (local.get 0) (i32.const 1)))

  (func $inner (param i32) (result i32) (i32.load (local.get 0)))
  (func $middle (param $how i32) (result i32)
    (block (block (block (block (br_table 0 1 2 3 (local.get $how)))
      (return (call $inner (i32.const -1))))
      (memory.fill (i32.const -1) (i32.const 0) (i32.const 2)))
      (throw $tag))
    (i32.add (call $host (local.get $how)) (i32.const 1)))
  (func $outer (export "fail") (param i32) (result i32) (i32.add (call $middle (local.get 0)) (i32.const 1)))
  (func $endless (export "endless") (call $endless) (call $endless)))
