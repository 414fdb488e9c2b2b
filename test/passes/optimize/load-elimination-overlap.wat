;; after: load-elimination
;; enable: load-elimination
;; has: load_memory[^]*load_memory
(module
  (memory 1)
  (func $last_byte (param $at i32) (result i32)
    (i32.store (local.get $at) (local.get $at))
    (i32.store8 offset=3 (local.get $at) (local.get $at))
    (i32.load (local.get $at)))
  (func $other_pointer (param $at i32) (param $other i32) (result i32)
    (i32.store (local.get $at) (local.get $at))
    (i32.store offset=64 (local.get $other) (local.get $other))
    (i32.load (local.get $at))))
