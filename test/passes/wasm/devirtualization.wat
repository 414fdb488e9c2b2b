;; after: dead-code
;; shows: devirtualization
;; only: caller
;; has: call(\.i32)? \[function 1
;; lacks: call_indirect
(module
  (table funcref (elem $first $second))
  (func $first (result i32) (i32.const 1))
  (func $second (result i32) (i32.const 2))
  (func $caller (result i32) (call_indirect (result i32) (i32.const 1))))
