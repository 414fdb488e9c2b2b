;; A phi lives in a slot, which the inner merge takes over; what stays in its block is never stored.
;; after: allocate
;; target: x64 arm64
;; level: 0
;; has: frame: 2 slots
;; lacks: move slot\d <- slot

(module
  (func (param $n i32) (result i32) (local $sum i32)
    (loop $again
      (if (i32.and (local.get $n) (i32.const 1))
        (then (local.set $sum (i32.add (local.get $sum) (i32.mul (local.get $n) (local.get $n))))))
      (br_if $again (local.tee $n (i32.shr_u (local.get $n) (i32.const 1)))))
    (local.get $sum)))
