;; Sums an image's pixels, each scaled by the gain at address 16 and clamped. A nest of loops for `gyre explain`.
(module
  (memory (export "memory") 1)

  (func $clamp (param $value i32) (result i32)
    (select (local.get $value) (i32.const 255) (i32.lt_u (local.get $value) (i32.const 255))))

  (func $brightness (export "brightness") (param $row i32) (param $width i32) (param $height i32) (result i32)
    (local $x i32) (local $sum i32)
    (loop $rows
      (local.set $x (i32.const 0))
      (loop $columns
        (i32.mul (i32.load8_u (i32.add (local.get $row) (local.get $x))) (i32.load (i32.const 16)))
        (local.set $sum (i32.add (call $clamp) (local.get $sum)))
        (br_if $columns (i32.lt_u (local.tee $x (i32.add (local.get $x) (i32.const 1))) (local.get $width))))
      (local.set $row (i32.add (local.get $row) (local.get $width)))
      (br_if $rows (local.tee $height (i32.sub (local.get $height) (i32.const 1)))))
    (local.get $sum)))
