;; after: strength-reduction
;; shows: strength-reduction
;; lacks: = add|= and[^]*= and
;; The sum cannot wrap, so it goes into the offset; the byte needs no mask.
(module
  (memory 1)
  (func (param $at i32) (result i32)
    (i32.and (i32.load8_u (i32.add (i32.and (local.get $at) (i32.const 1023)) (i32.const 40))) (i32.const 255))))
