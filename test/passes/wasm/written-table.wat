;; after: dead-code
;; enable: devirtualization
;; only: caller
;; has: call_indirect
(module
  (table funcref (elem $clear))
  (func $clear (table.set (i32.const 0) (ref.null func)))
  (func $caller (call_indirect (i32.const 0))))
