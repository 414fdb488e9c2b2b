;; after: schedule
;; shows: code-motion
;; has: cold.*\n(  .*\n)*.*multiply
(module
  (global $reason (mut i32) (i32.const 0))
  (func (param $a i32) (param $fails i32)
    (local $square i32)
    (loop $again
      (local.set $square (i32.mul (local.get $a) (local.get $a)))
      (if (local.get $fails) (then (global.set $reason (local.get $square)) unreachable))
      (br_if $again (local.tee $a (i32.sub (local.get $a) (i32.const 1)))))))
