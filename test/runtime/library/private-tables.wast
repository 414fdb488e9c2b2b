;; A call through a table is made direct only if nothing else can change what the table holds, or what that means.

(module $owner
  (type $base (sub (func (result i32))))
  (type $derived (sub final $base (func (result i32))))
  (type $plain (func (result i32)))
  (table (export "table") 1 funcref)
  (elem (i32.const 0) $one)
  (func $one (type $plain) (i32.const 1))
  (func (export "derived") (type $derived) (i32.const 3))
  (func (export "call") (result i32) (call_indirect (type $plain) (i32.const 0))))
(register "owner")

(module
  (import "owner" "table" (table 1 funcref))
  (elem (i32.const 0) $two)
  (func $two (result i32) (i32.const 2)))
(assert_return (invoke $owner "call") (i32.const 2))

(module
  (type $base (sub (func (result i32))))
  (type $derived (sub final $base (func (result i32))))
  (import "owner" "derived" (func $imported (type $base)))
  (table 2 funcref)
  (elem (i32.const 0) $imported $own)
  (func $own (type $derived) (i32.const 4))
  (func (export "call") (param i32) (result i32) (call_indirect (type $derived) (local.get 0))))
(assert_return (invoke "call" (i32.const 0)) (i32.const 3))
(assert_return (invoke "call" (i32.const 1)) (i32.const 4))
