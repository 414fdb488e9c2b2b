;; Draws the Mandelbrot set on standard output.
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)

  (global $columns i32 (i32.const 78))
  (global $rows i32 (i32.const 27))
  (global $most_steps i32 (i32.const 1000))

  ;; Memory holds an iovec at 0, the count that fd_write returns at 8, the shades at 16 and the picture from 64 on.
  (global $shades i32 (i32.const 16))
  (global $picture i32 (i32.const 64))
  (data (i32.const 16) "   .:-=+*%#")

  ;; How many steps of z = z * z + c take z out of the circle of radius 2, up to $most_steps.
  (func $escape_time (param $c_real f64) (param $c_imaginary f64) (result i32)
    (local $real f64) (local $imaginary f64) (local $real_squared f64) (local $imaginary_squared f64) (local $steps i32)
    (loop $step
      (local.set $imaginary
        (f64.add (f64.mul (f64.add (local.get $real) (local.get $real)) (local.get $imaginary)) (local.get $c_imaginary)))
      (local.set $real (f64.add (f64.sub (local.get $real_squared) (local.get $imaginary_squared)) (local.get $c_real)))
      (local.set $real_squared (f64.mul (local.get $real) (local.get $real)))
      (local.set $imaginary_squared (f64.mul (local.get $imaginary) (local.get $imaginary)))
      (local.set $steps (i32.add (local.get $steps) (i32.const 1)))
      (br_if $step
        (i32.and
          (i32.lt_u (local.get $steps) (global.get $most_steps))
          (f64.le (f64.add (local.get $real_squared) (local.get $imaginary_squared)) (f64.const 4)))))
    (local.get $steps))

  ;; One shade for each power of two.
  (func $shade (param $steps i32) (result i32)
    (i32.load8_u (i32.add (global.get $shades) (i32.sub (i32.const 32) (i32.clz (local.get $steps))))))

  ;; Draws a line of text at $cursor, and returns the address behind it.
  (func $draw_row (param $cursor i32) (param $c_imaginary f64) (result i32)
    (local $column i32)
    (loop $next_column
      (i32.store8 (i32.add (local.get $cursor) (local.get $column))
        (call $shade
          (call $escape_time
            (f64.sub (f64.mul (f64.convert_i32_u (local.get $column)) (f64.const 0.037)) (f64.const 2.15))
            (local.get $c_imaginary))))
      (br_if $next_column
        (i32.lt_u (local.tee $column (i32.add (local.get $column) (i32.const 1))) (global.get $columns))))
    (i32.store8 (local.tee $cursor (i32.add (local.get $cursor) (local.get $column))) (i32.const 10))
    (i32.add (local.get $cursor) (i32.const 1)))

  (func $main (export "_start")
    (local $row i32) (local $cursor i32)
    (local.set $cursor (global.get $picture))
    (loop $next_row
      (local.set $cursor
        (call $draw_row
          (local.get $cursor)
          (f64.mul
            (f64.convert_i32_s (i32.sub (local.get $row) (i32.div_u (global.get $rows) (i32.const 2))))
            (f64.const 0.085))))
      (br_if $next_row (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 1))) (global.get $rows))))
    (i32.store (i32.const 0) (global.get $picture))
    (i32.store (i32.const 4) (i32.sub (local.get $cursor) (global.get $picture)))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))
