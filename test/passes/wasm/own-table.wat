;; after: dead-code
;; shows: devirtualization
;; world: library
;; only: caller
;; has: (%\d+) = parameter.i64 \[0\][^]*tail_call_indirect.* \1\b
;; The table holds only the module's own functions, so the callee gets the caller's instance and no loaded one.
(module
  (table funcref (elem $first $second))
  (func $first (result i32) (i32.const 1))
  (func $second (result i32) (i32.const 2))
  (func $caller (param i32) (result i32) (return_call_indirect (result i32) (local.get 0))))
