;; after: disassemble
;; has: ^leal 12\(%r.i,%r.i,4\)
;; has: ^movl .*\(.*,4\)
(module
  (memory 1)
  (func $sum (param i32 i32) (result i32)
    (i32.add (i32.add (local.get 0) (i32.shl (local.get 1) (i32.const 2))) (i32.const 12)))
  (func $element (param i32 i32) (result i32)
    (i32.load (i32.add (local.get 0) (i32.shl (local.get 1) (i32.const 2))))))
