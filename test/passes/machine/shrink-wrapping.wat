;; after: disassemble
;; target: x64 arm64
;; level: 1
;; shows: shrink-wrapping
;; has: ^test[^]*^j[^]*^(push|subq)
;; has: ^cbn?z[^]*^st[rp]
(module
  (func $recurse (param $n i32) (result i32)
    (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
    (i32.clz (call $recurse (i32.sub (local.get $n) (i32.const 1))))))
