;; after: disassemble
;; target: x64 arm64
;; has: ^cmov
;; has: ^csel
;; lacks: ^c?set|^j|^b
(module
  (func (param i32 i32) (result i32) (select (local.get 0) (local.get 1) (i32.lt_u (local.get 0) (local.get 1)))))
