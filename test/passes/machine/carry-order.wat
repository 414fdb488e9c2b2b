;; after: disassemble
;; shows: wide-arithmetic
;; target: x64 arm64
;; has: ^addq .*\(.*\nadcq .*\(.*\naddq .*\(.*\nadcq .*\(
;; has: ^cmpq .*\n(mov.*\n)?adcq
;; has: ^adds .*\nadc
;; has: ^cinc
;; has: ^extr
;; lacks: ^c?set
(module
  (memory 1)
  ;; Both lower halves come first.
  (func $sum (param $at i32) (param $low i64) (param $high i64) (result i64) (local $first i64) (local $second i64)
    (local.set $first (i64.add (local.get $low) (i64.load (local.get $at))))
    (local.set $second (i64.add (local.get $first) (i64.load offset=16 (local.get $at))))
    (i64.shr_u (local.get $second) (i64.const 51))
    (i64.add (local.get $high) (i64.load offset=8 (local.get $at)))
    (i64.add (i64.extend_i32_u (i64.lt_u (local.get $first) (local.get $low))))
    (i64.add (i64.load offset=24 (local.get $at)))
    (i64.add (i64.extend_i32_u (i64.lt_u (local.get $second) (local.get $first))))
    (i64.or (i64.shl (i64.const 13))))
  ;; The store may change what the upper half loads, so the carry is found again behind it.
  (func $apart (param $at i32) (param $to i32) (param $low i64) (param $high i64) (result i64) (local $sum i64)
    (i64.store (local.get $to) (local.tee $sum (i64.add (local.get $low) (i64.load (local.get $at)))))
    (i64.add (local.get $high) (i64.load offset=8 (local.get $at)))
    (i64.add (i64.extend_i32_u (i64.lt_u (local.get $sum) (local.get $low))))))
