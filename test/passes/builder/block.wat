;; after: dead-code
(module
  (func $breaks_join_the_fall_through (param $a i32) (param $b i32) (result i32 i32)
    (block (result i32 i32)
      (br_if 0 (local.get $a) (i32.const 1) (local.get $a))
      (drop)
      (br_if 0 (i32.const 2) (local.get $b))
      (drop)
      (i32.const 3)))
  (func $a_break_drops_what_it_does_not_carry (param $a i32) (result i32)
    (block (result i32) (i64.const 1) (block (br 1 (local.get $a))) (unreachable))))
