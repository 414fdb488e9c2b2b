;; after: array-bounds
;; shows: array-bounds
;; enable: immutable-fields
;; lacks: trap_if
(module
  (type $numbers (array (mut i32)))
  (func (export "sum") (param $a (ref $numbers)) (result i32) (local $i i32) (local $sum i32)
    (block $done
      (loop $again
        (br_if $done (i32.ge_s (local.get $i) (array.len (local.get $a))))
        (local.set $sum (i32.add (local.get $sum) (array.get $numbers (local.get $a) (local.get $i))))
        (local.set $i (i32.add (local.get $i) (i32.const 1)))
        (br $again)))
    (local.get $sum)))
