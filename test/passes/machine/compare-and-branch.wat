;; after: disassemble
;; target: x64 arm64
;; has: ^cmpl.*\nj(l|ge)
;; has: ^cmp w.*\nb\.(lt|ge)
;; lacks: ^c?set
(module
  (func (param i32 i32) (result i32)
    (if (i32.lt_s (local.get 0) (local.get 1)) (then (return (i32.const 7))))
    (local.get 0)))
