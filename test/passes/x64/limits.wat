;; after: disassemble
;; world: library
;; has: ^cmpq -104\(%r..\), %r..\njg
;; has: ^cmpq -8\(%r..\), %r..\nja
;; An access of 12 bytes is compared with the length less 12. For one of 1004 there is no such word.
(module
  (memory 1)
  (func $near (param i32) (result i32) (i32.load offset=8 (local.get 0)))
  (func $far (param i32) (result i32) (i32.load offset=1000 (local.get 0))))
