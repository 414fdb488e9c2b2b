;; after: schedule
;; shows: code-motion
;; has: multiply[^]*header
(module
  (func (param $a i32) (param $b i32) (param $n i32) (result i32)
    (loop $again
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.mul (local.get $a) (local.get $b))))))
    (local.get $n)))
