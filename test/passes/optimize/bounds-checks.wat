;; after: branch-elimination
;; shows: branch-elimination
;; world: library
;; has: check_bounds \[0 12\]([^]*check_bounds){1}
;; lacks: check_bounds([^]*check_bounds){2}
;; The first check grows to cover the second load, and still holds behind the call. It may not grow past the store.
(module
  (import "host" "grow" (func $grow))
  (memory 1)
  (func (param $at i32) (result i32)
    (i32.store offset=4 (local.get $at) (i32.add (i32.load (local.get $at)) (i32.load offset=8 (local.get $at))))
    (call $grow)
    (i32.add (i32.load offset=4 (local.get $at)) (i32.load offset=16 (local.get $at)))))
