;; after: dead-code
;; shows: inlining
;; only: caller
;; lacks: call f
(module
  (tag $negative (param i32))
  (func $check (param i32) (result i32)
    (if (i32.lt_s (local.get 0) (i32.const 0)) (then (throw $negative (local.get 0))))
    (local.get 0))
  (func $caller (export "caller") (param i32) (result i32)
    (block $caught (result i32)
      (try_table (result i32) (catch $negative $caught) (call $check (local.get 0))))))
