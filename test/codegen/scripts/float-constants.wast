;; A division becomes a multiplication only where that is exact, and a constant converts with one rounding.
(module
  (func (export "by_four") (param f64) (result f64) (f64.div (local.get 0) (f64.const 4)))
  (func (export "by_largest") (param f32) (result f32) (f32.div (local.get 0) (f32.const 0x1p127)))
  (func (export "by_least_normal") (param f32) (result f32) (f32.div (local.get 0) (f32.const 0x1p-126)))
  (func (export "by_subnormal") (param f64) (result f64) (f64.div (local.get 0) (f64.const 0x1p-1074)))
  (func (export "by_negative") (param f32) (result f32) (f32.div (local.get 0) (f32.const -2)))
  (func (export "by_three") (param f64) (result f64) (f64.div (local.get 0) (f64.const 3)))
  (func (export "converted") (result f32 f64)
    (f32.convert_i64_s (i64.const 0x20000020000001))
    (f64.convert_i32_s (i32.const 0x80000000))))

(assert_return (invoke "by_four" (f64.const 0x3p-1073)) (f64.const 0x2p-1074))
(assert_return (invoke "by_largest" (f32.const 3)) (f32.const 0x3p-127))
(assert_return (invoke "by_least_normal" (f32.const 0x1p-149)) (f32.const 0x1p-23))
(assert_return (invoke "by_subnormal" (f64.const 0x1p-1073)) (f64.const 2))
(assert_return (invoke "by_negative" (f32.const 0)) (f32.const -0))
(assert_return (invoke "by_three" (f64.const 5)) (f64.const 0x1.aaaaaaaaaaaabp+0))
(assert_return (invoke "converted") (f32.const 0x1.000002p+53) (f64.const -0x1p31))
