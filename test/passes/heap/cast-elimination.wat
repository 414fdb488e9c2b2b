;; after: dead-code
;; shows: cast-elimination
;; lacks: trap_if
(module
  (type $shape (sub (struct (field i32))))
  (type $circle (sub $shape (struct (field i32) (field i32))))
  (func (export "radius") (param $c (ref $circle)) (result i32) (local $s (ref null $shape))
    (local.set $s (local.get $c))
    (struct.get $circle 1 (ref.cast (ref $circle) (local.get $s)))))
