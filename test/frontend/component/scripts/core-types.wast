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

;; The objects of one component survive the collections that another's garbage causes, in its realloc too.
(component
  (component $Litterer
    (core module $M
      (type $bytes (array (mut i8)))
      (memory (export "memory") 1)
      (global $last (mut (ref null $bytes)) (ref.null $bytes))
      (func $litter (local $i i32)
        (loop
          (global.set $last (array.new_default $bytes (i32.const 1000)))
          (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 50000)))))
      (func (export "realloc") (param i32 i32 i32 i32) (result i32) (call $litter) (i32.const 0))
      (func (export "length") (param i32 i32) (result i32) (call $litter) (local.get 1)))
    (core instance $m (instantiate $M))
    (func (export "length") (param "s" string) (result u32)
      (canon lift (core func $m "length") (memory (core memory $m "memory")) (realloc (core func $m "realloc")))))
  (instance $litterer (instantiate $Litterer))
  (core module $Memory (memory (export "memory") 1))
  (core instance $memory (instantiate $Memory))
  (core func $length (canon lower (func $litterer "length") (memory (core memory $memory "memory"))))
  (core module $M
    (type $box (struct (field (mut i32))))
    (import "" "length" (func $length (param i32 i32) (result i32)))
    (global $kept (mut (ref $box)) (struct.new $box (i32.const 0)))
    (func (export "f") (param i32) (result i32) (local $box (ref $box))
      (global.set $kept (local.tee $box (struct.new $box (local.get 0))))
      (local.set 0 (call $length (i32.const 0) (i32.const 3)))
      (struct.set $box 0 (global.get $kept) (i32.add (local.get 0) (struct.get $box 0 (global.get $kept))))
      (struct.get $box 0 (local.get $box))))
  (core instance $m (instantiate $M (with "" (instance (export "length" (func $length))))))
  (func (export "f") (param "x" u32) (result u32) (canon lift (core func $m "f"))))
(assert_return (invoke "f" (u32.const 40)) (u32.const 43))
