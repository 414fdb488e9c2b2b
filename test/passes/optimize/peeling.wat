;; after: loop-copies
;; shows: peeling
;; has: load_memory[^]*= loop [^]*load_memory
;; Both back edges carry the same $n, so the peeled iteration hands it to the loop without a phi.
(module
  (memory 1)
  (func (param $at i32) (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.sub (local.get $n) (i32.load (local.get $at))))
      (br_if $again (i32.clz (local.get $n)))
      (br_if $again (i32.ctz (local.get $n))))
    (local.get $n)))
