;; after: build
(module
  ;; The outer loop gets phis for $outer and $inner, the inner loop for $inner alone, and neither for $fixed.
  (func $nest (param $fixed i32) (param $outer i64) (param $inner f32)
    (loop
      (local.set $outer (i64.clz (local.get $outer)))
      (loop
        (local.set $inner (f32.neg (local.get $inner)))
        (br_if 0 (local.get $fixed)))
      (br_if 0 (local.get $fixed))))
  ;; The last loop must not be given the assignments of the unreachable one.
  (func $unreachable_sibling (param $fixed i32) (param $dead i64) (param $live f32)
    (loop
      (block (br 0) (loop (local.set $dead (i64.const 1))))
      (loop
        (local.set $live (f32.neg (local.get $live)))
        (br_if 0 (local.get $fixed))))))
