;; after: schedule
;; shows: code-motion
;; has: cold.*\n(  .*\n)*.*multiply
(module
  (global $reason (mut i32) (i32.const 0))
  (func (param $a i32) (param $fails i32)
    (local.set $a (i32.mul (local.get $a) (local.get $a)))
    (if (local.get $fails) (then (global.set $reason (local.get $a)) unreachable))))
