;; after: dead-code
(module
  (memory 1)
  (func $unused_values_go_but_what_may_trap_stays (param $a i32) (param $b i32)
    (drop (i32.mul (local.get $a) (local.get $a)))
    (drop (i32.load (local.get $a)))
    (drop (i32.div_u (local.get $a) (local.get $b))))
  (func $a_counter_that_only_feeds_itself (param $c i32) (local $count i64)
    (loop
      (local.set $count (i64.add (local.get $count) (i64.const 1)))
      (br_if 0 (local.get $c)))))
