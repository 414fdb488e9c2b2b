;; after: schedule
;; level: 2
;; world: library
;; has: (lengths[^]*){3}
;; has: (load_memory[^]*){3}
;; has: (atomic_store[^]*){2}
;; has: = loop[^]*atomic_load[^]*load_memory
;; Neither a value nor the length outlives an atomic access or a fence, and no atomic access is merged or leaves its loop.
(module
  (memory 1 2 shared)
  (func (param $at i32) (result i32)
    (local $sum i32)
    (local.set $sum (i32.load8_u (local.get $at)))
    (atomic.fence)
    (local.set $sum (i32.add (local.get $sum) (i32.load (local.get $at))))
    (i32.atomic.store (i32.const 0) (i32.const 1))
    (i32.atomic.store (i32.const 0) (i32.const 1))
    (loop (br_if 0 (i32.atomic.load (i32.const 0))))
    (i32.add (local.get $sum) (i32.add (i32.load (local.get $at)) (i32.load offset=4 (local.get $at))))))
