;; after: allocate
;; target: x64 arm64
;; level: 1
;; shows: call-splitting
;; only: sum
(module
  (func $rare)
  (func $sum (param $n i32) (param $x f64) (result f64)
    (loop $again
      (@metadata.code.branch_hint "\00")
      (if (i32.eq (local.get $n) (i32.const 77)) (then (call $rare)))
      (local.set $x (f64.sqrt (local.get $x)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $x)))
