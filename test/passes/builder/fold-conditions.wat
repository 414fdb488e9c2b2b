;; after: dead-code
(module
  (func $negation_respects_nan (param $a f64) (param $b f64) (result i32 i32)
    (i32.eqz (f64.gt (local.get $a) (local.get $b)))
    (f64.eq (local.get $a) (local.get $a)))
  (func $select (param $c i32) (param $a i64) (param $b i64) (result i64 i64 i64)
    (select (local.get $a) (local.get $b) (i32.ne (local.get $c) (i32.const 0)))
    (select (local.get $a) (local.get $b) (i32.const 0))
    (select (local.get $a) (local.get $a) (local.get $c))))
