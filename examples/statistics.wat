;; A component with one export. Call it with: gyre run --invoke 'mean([1.5, 2, 4])' examples/statistics.wat

(component
  (core module $Statistics
    (memory (export "memory") 1)

    ;; There is one list at a time, so each gets the same room, behind the result.
    (func (export "realloc") (param i32 i32 i32 i32) (result i32)
      (i32.const 16))

    ;; Returns the address of an option: a byte that says whether there is a value, and then the value.
    (func $mean (export "mean") (param $next i32) (param $count i32) (result i32)
      (local $end i32) (local $sum f64)
      (local.set $end (i32.add (local.get $next) (i32.mul (local.get $count) (i32.const 8))))
      (block $done
        (loop $add
          (br_if $done (i32.eq (local.get $next) (local.get $end)))
          (local.set $sum (f64.add (local.get $sum) (f64.load (local.get $next))))
          (local.set $next (i32.add (local.get $next) (i32.const 8)))
          (br $add)))
      (i32.store8 (i32.const 0) (i32.ne (local.get $count) (i32.const 0)))
      (f64.store (i32.const 8) (f64.div (local.get $sum) (f64.convert_i32_u (local.get $count))))
      (i32.const 0)))

  (core instance $statistics (instantiate $Statistics))

  (func (export "mean") (param "values" (list f64)) (result (option f64))
    (canon lift (core func $statistics "mean")
      (memory (core memory $statistics "memory"))
      (realloc (core func $statistics "realloc")))))
