;; after: disassemble
;; has: ^movl \d+\(,%r..,4\)
;; has: %gs:
;; A byte times four cannot wrap, and so needs no segment; any other index may.
(module
  (memory 1)
  (func $by_byte (param i32) (result i32)
    (i32.load offset=8 (i32.add (i32.shl (i32.load8_u (local.get 0)) (i32.const 2)) (i32.const 1024))))
  (func $by_word (param i32) (result i32)
    (i32.load (i32.add (i32.shl (local.get 0) (i32.const 2)) (i32.const 1024)))))
