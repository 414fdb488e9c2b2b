;; after: dead-code
;; shows: constant-methods
;; enable: immutable-fields devirtualization inlining cast-elimination
;; only: area
;; lacks: call
(module
  (rec
    (type $method (func (param (ref $square)) (result i32)))
    (type $methods (struct (field (ref $method))))
    (type $square (struct (field (ref $methods)) (field i32))))
  (global $table (ref $methods) (struct.new $methods (ref.func $side)))
  (func $side (type $method) (struct.get $square 1 (local.get 0)))
  (func (export "new") (param i32) (result anyref) (struct.new $square (global.get $table) (local.get 0)))
  (func $area (export "area") (param $s (ref $square)) (result i32)
    (call_ref $method (local.get $s) (struct.get $methods 0 (struct.get $square 0 (local.get $s))))))
