;; after: loop-exits
;; shows: unrolling
;; has: = loop [^]*store_memory[^]*store_memory
(module
  (memory 1)
  (func (param $at i32)
    (loop $again
      (i32.store8 (local.get $at) (i32.const 0))
      (br_if $again (local.tee $at (i32.sub (local.get $at) (i32.const 1)))))))
