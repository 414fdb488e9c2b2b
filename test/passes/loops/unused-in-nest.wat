;; after: allocate
;; target: x64 arm64
;; level: 1
;; only: nest
;; The calls in the nest leave no register for all the floats, which are used only before and behind it.
(module
  (func $work)
  (func $nest (param $rows i32) (param $columns i32) (param $x f64) (result f64) (local $left i32)
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (local.tee $x (f64.sqrt (local.get $x)))
    (loop $outer
      (local.set $left (local.get $columns))
      (loop $inner
        (call $work)
        (br_if $inner (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (br_if $outer (local.tee $rows (i32.sub (local.get $rows) (i32.const 1)))))
    f64.add f64.add f64.add f64.add f64.add f64.add f64.add f64.add))
