;; after: schedule
;; shows: code-motion
;; has: multiply[^]*header
;; The sum with a constant would not leave the loop for its own sake.
(module
  (func (param $a i32) (param $b i32) (param $n i32) (result i32)
    (loop $again
      (br_if $again
        (local.tee $n (i32.sub (local.get $n) (i32.mul (i32.add (local.get $a) (i32.const 1)) (local.get $b))))))
    (local.get $n)))
