;; after: dead-code
;; shows: inlining
;; only: caller
;; lacks: call
(module
  (func $early_return (param i32) (result i32)
    (if (local.get 0) (then (return (i32.const 7))))
    (i32.const 9))
  (func $caller (param i32) (result i32) (call $early_return (local.get 0))))
