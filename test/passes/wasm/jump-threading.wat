;; after: dead-code
;; shows: jump-threading
;; has: = loop .*\n(.*phi.*\n)+.*population_count
;; lacks: = loop [^]*(switch|compare)
;; Case 0 jumps forwards to case 2, and that back to case 1, which becomes a loop that the table is outside of.
(module
  (func (param $case i32) (param $n i32) (result i32)
    (loop $dispatch
      (block (block (block (br_table 0 1 2 (local.get $case)))
        (local.set $case (i32.const 2)) (br $dispatch))
        (local.set $n (i32.popcnt (local.get $n))))
      (if (local.get $n) (then (local.set $case (i32.const 1)) (br $dispatch))))
    (local.get $n)))
