;; after: branch-elimination
;; level: 2
;; lacks: trap_if
(module
  (type $shape (sub (struct (field i32))))
  (type $circle (sub $shape (struct (field i32) (field i32))))
  (func (export "radius") (param $s (ref null $shape)) (result i32)
    (if (result i32) (ref.test (ref $circle) (local.get $s))
      (then (struct.get $circle 1 (ref.cast (ref $circle) (local.get $s))))
      (else (i32.const 0)))))
