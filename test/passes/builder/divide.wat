;; after: dead-code
(module
  (func $unsigned_32_by_10 (param i32) (result i32) (i32.div_u (local.get 0) (i32.const 10)))
  (func $unsigned_32_by_7 (param i32) (result i32) (i32.div_u (local.get 0) (i32.const 7)))
  (func $unsigned_64_by_7 (param i64) (result i64) (i64.div_u (local.get 0) (i64.const 7)))
  (func $signed_32_by_minus_3 (param i32) (result i32) (i32.div_s (local.get 0) (i32.const -3)))
  (func $signed_64_by_8 (param i64) (result i64) (i64.div_s (local.get 0) (i64.const 8)))
  (func $signed_64_modulo_10 (param i64) (result i64) (i64.rem_s (local.get 0) (i64.const 10)))
  (func $unsigned_modulo_16 (param i32) (result i32) (i32.rem_u (local.get 0) (i32.const 16)))
  (func $by_minus_1_may_overflow (param i32) (result i32) (i32.div_s (local.get 0) (i32.const -1)))
  (func $by_0_traps (param i32) (result i32) (i32.rem_u (local.get 0) (i32.const 0)))
  (func $by_a_variable (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1))))
