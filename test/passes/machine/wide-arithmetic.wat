;; after: disassemble
;; target: x64 arm64
;; has: ^addq .*\n(mov.*\n)?adcq %r
;; has: ^subq .*\n(mov.*\n)?sbbq %r
;; has: ^mulq .*\n(mov.*\n)*addq .*\n(mov.*\n)*adcq \$0
;; has: ^imulq %r\w+$
;; has: ^adds .*\nadc
;; has: ^subs .*\nsbc
;; has: ^umulh
;; has: ^smulh
;; lacks: ^(set|cset|cmp|imulq .*,)
(module
  (func $add (param i64 i64 i64 i64) (result i64 i64) (i64.add128 (local.get 0) (local.get 1) (local.get 2) (local.get 3)))
  (func $subtract (param i64 i64 i64 i64) (result i64 i64)
    (i64.sub128 (local.get 0) (local.get 1) (local.get 2) (local.get 3)))
  (func $multiply_and_add (param i64 i64 i64) (result i64 i64)
    (i64.add128 (i64.mul_wide_u (local.get 0) (local.get 1)) (local.get 2) (i64.const 0)))
  (func $multiply_signed (param i64 i64) (result i64 i64) (i64.mul_wide_s (local.get 0) (local.get 1))))
