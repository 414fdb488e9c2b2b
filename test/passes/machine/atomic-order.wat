;; after: disassemble
;; level: 2
;; has: ^movl \w+, %e\w+\nmovl \w+, %e\w+\nmfence
;; A load does not join a user that lies behind an atomic access or a fence, and an unused atomic load stays.
(module
  (memory 1 1 shared)
  (func (param i32) (result i32)
    (i32.load (i32.const 0))
    (drop (i32.atomic.load (i32.const 8)))
    (atomic.fence)
    (i32.add (local.get 0))))
