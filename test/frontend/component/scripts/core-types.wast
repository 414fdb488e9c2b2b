;; Core types that a component declares are the same as equal ones of its modules, whatever their indices.

(component definition
  (core type $unused (func (param i64)))
  (core rec (type $list (sub (struct (field (ref null $list)) (field (mut i8))))) (type $visit (func (param (ref $list)))))
  (core type $Wanted (module
    (alias outer 1 $visit (type $visit))
    (export "visit" (func (type $visit)))))
  (core module $M
    (rec (type $list (sub (struct (field (ref null $list)) (field (mut i8))))) (type $visit (func (param (ref $list)))))
    (func (export "visit") (type $visit)))
  (export "m" (core module $M) (core module (type $Wanted))))

(assert_invalid
  (component
    (core rec (type $list (struct (field (ref null $list)))) (type $visit (func (param (ref $list)))))
    (core type $Wanted (module
      (alias outer 1 $visit (type $visit))
      (export "visit" (func (type $visit)))))
    (core module $M
      (type $list (struct (field (ref null $list))))
      (func (export "visit") (param (ref $list))))
    (export "m" (core module $M) (core module (type $Wanted))))
  "the groups differ")

;; A lifted function may have any core type with the right parameters and results.
(component
  (core module $M
    (rec (type $open (sub (func (result i32)))) (type (func)))
    (func (export "f") (type $open) (i32.const 3)))
  (core instance $m (instantiate $M))
  (func (export "f") (result u8) (canon lift (core func $m "f"))))
(assert_return (invoke "f") (u8.const 3))
