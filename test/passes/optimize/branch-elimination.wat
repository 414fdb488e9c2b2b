;; after: branch-elimination
;; shows: branch-elimination
;; lacks: branch[^]*branch|trap
(module
  (func (param $x i32) (result i32)
    (if (i32.lt_u (local.get $x) (i32.const 10))
      (then
        (if (i32.ge_u (local.get $x) (i32.const 20)) (then unreachable))
        (return (i32.const 1))))
    (i32.const 0)))
