;; after: dead-code
;; world: open
(module
  (type $pair (func (param f32) (result i32 f64)))
  (table 1 funcref)
  (func $direct (type $pair) (call $direct (local.get 0)))
  (func $indirect (type $pair) (call_indirect (type $pair) (local.get 0) (i32.const 0))))
