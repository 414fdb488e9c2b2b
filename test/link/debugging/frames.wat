;; Every shape of frame. Each value is used after a call, so that it needs a saved register or a slot.
(module
  (import "wasi_snapshot_preview1" "sched_yield" (func $host (result i32)))
  (memory (export "memory") 1)

  (func $leaf (param i64) (result i64) (i64.add (local.get 0) (i64.load (i32.const 0))))

  (func $saves (param $a i64) (result i64) (local $b i64) (local $c i64) (local $x f64) (local $y f64)
    (local.set $b (call $leaf (local.get $a)))
    (local.set $c (call $leaf (i64.const 77)))
    (local.set $x (f64.convert_i64_s (call $leaf (i64.const 5))))
    (local.set $y (f64.convert_i64_s (call $leaf (i64.const 6))))
    (loop (br_if 0 (i64.eqz (call $leaf (i64.trunc_sat_f64_s (f64.mul (local.get $x) (local.get $y)))))))
    (i64.add (i64.add (local.get $a) (local.get $b)) (i64.add (local.get $c) (i64.extend_i32_u (call $host)))))

  (func $wrapped (param $a i64) (result i64)
    (if (i64.eqz (local.get $a)) (then (return (i64.const 1))))
    (i64.add (call $saves (i64.const 3)) (local.get $a)))

  (func $many (param i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i64)
    (i64.add (call $leaf (local.get 13)) (i64.add (local.get 0) (local.get 12))))

  (func $grows (param i64 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i64)
    (return_call $many (call $leaf (local.get 9)) (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4)
      (local.get 5) (local.get 6) (local.get 7) (local.get 8) (local.get 9) (local.get 0) (local.get 1) (local.get 2)))

  (func $shrinks (param i64 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i64)
    (return_call $leaf (local.get 9)))

  ;; Its frame has room for 600 results, though it never makes the call.
  (func $large (param $a i64) (result i64)
    (if (i64.eqz (call $leaf (local.get $a))) (then (call $results) (return (i64.const 0))))
    (local.get $a))
  (func $results (result RESULTS) unreachable)

  (tag $tag)
  (func $throws (param i64 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i64) (local $b i64)
    (local.set $b (call $leaf (local.get 9)))
    (if (i64.ne (i64.add (call $leaf (local.get 0)) (local.get $b)) (i64.const -1)) (then (throw $tag)))
    (local.get $b))
  (func $catches (param $a i64) (result i64)
    (block (try_table (catch $tag 0)
      (return (call $throws (local.get $a) (local.get $a) (local.get $a) (local.get $a) (local.get $a)
        (local.get $a) (local.get $a) (local.get $a) (local.get $a) (local.get $a)))))
    (local.get $a))

  (func $outer (export "_start") (local $a i64)
    (local.set $a (call $wrapped (i64.const 0)))
    (local.set $a (call $large (call $wrapped (local.get $a))))
    (drop (call $grows (local.get $a) (local.get $a) (local.get $a) (local.get $a) (local.get $a)
      (local.get $a) (local.get $a) (local.get $a) (local.get $a) (local.get $a)))
    (drop (call $shrinks (local.get $a) (local.get $a) (local.get $a) (local.get $a) (local.get $a)
      (local.get $a) (local.get $a) (local.get $a) (local.get $a) (local.get $a)))
    (local.set $a (call $catches (local.get $a)))
    (memory.fill (i32.const 64) (i32.const 1) (i32.wrap_i64 (local.get $a)))))
