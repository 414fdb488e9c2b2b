;; after: load-elimination
;; shows: load-elimination
;; lacks: = load[._]
;; Stores to the global, the memory and the next word leave one another's values known.
(module
  (memory 1)
  (global $global (mut i32) (i32.const 0))
  (func (param $at i32) (param $a i32) (param $b i32) (result i32)
    (i32.store (local.get $at) (local.get $a))
    (global.set $global (local.get $b))
    (i32.store offset=4 (local.get $at) (local.get $b))
    (i32.add (i32.load (local.get $at)) (global.get $global))))
