;; after: disassemble
;; has: ^addl .*\), %e
;; has: ^orl \$8, .*\)
;; has: ^cmpl \$5, .*\)
(module
  (memory 1)
  (func $source (param i32 i32) (result i32) (i32.add (local.get 1) (i32.load offset=4 (local.get 0))))
  (func $update (param i32) (i32.store (local.get 0) (i32.or (i32.load (local.get 0)) (i32.const 8))))
  (func $compare (param i32) (result i32) (i32.eq (i32.load (local.get 0)) (i32.const 5))))
