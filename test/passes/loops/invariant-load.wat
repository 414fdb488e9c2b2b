;; after: allocate
;; target: x64 arm64
;; level: 2
;; disable: unrolling
;; shows: peeling
(module
  (memory 1)
  (func (param $at i32) (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.shr_u (local.get $n) (i32.load (local.get $at))))
      (br_if $again (i32.gt_u (local.get $n) (i32.const 9))))
    (local.get $n)))
