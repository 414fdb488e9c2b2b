;; after: branch-elimination
;; shows: branch-elimination
;; world: library
;; has: load_memory.i32 \[whole 16\]
;; has: check_bounds([^]*check_bounds){1}
;; lacks: check_bounds([^]*check_bounds){2}
;; The first check spans the sum with 16, which then is an offset. The sum with -4 lies below it, and may wrap.
(module
  (memory 1)
  (func (param $at i32) (result i32)
    (i32.store offset=32 (local.get $at) (i32.const 1))
    (i32.add (i32.load (i32.add (local.get $at) (i32.const 16))) (i32.load (i32.add (local.get $at) (i32.const -4))))))
