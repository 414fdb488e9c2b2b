;; after: dead-code
(module
  (func $continues_share_one_back_edge (param $n i32) (result i32)
    (loop
      (br_if 0 (local.tee $n (i32.shr_u (local.get $n) (i32.const 1))))
      (br_if 0 (local.tee $n (i32.clz (local.get $n)))))
    (local.get $n))
  (func $parameter (param $n i32) (result i32)
    (local.get $n)
    (loop (param i32) (result i32) (br_if 0 (i32.popcnt) (local.get $n))))
  (func $endless (loop (br 0)))
  (func $never_repeats (param $n i32) (result i32)
    (loop (local.set $n (i32.ctz (local.get $n))))
    (local.get $n)))
