;; after: dead-code
(module
  (func $wraps_at_32_bits (result i32 i32 i32)
    (i32.add (i32.const 0x7fffffff) (i32.const 1))
    (i32.shl (i32.const 1) (i32.const 33))
    (i32.shr_u (i32.const -1) (i32.const 28)))
  (func $keeps_float_arithmetic (result f32)
    (f32.div (f32.const 0) (f32.const 0)))
  (func $keeps_the_bits_of_a_nan (result f32)
    (f32.reinterpret_i32 (i32.const 0xffa00001))))
