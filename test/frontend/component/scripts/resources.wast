;; Borrowed handles in a component that does not implement their type, and tables that grow.

(component definition $Loans
  (type $R (resource (rep i32)))
  (component $Borrower
    (import "r" (type $R (sub resource)))
    (core func $drop (canon resource.drop $R))
    (core module $M
      (import "" "drop" (func $drop (param i32)))
      (memory (export "memory") 1)
      (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 0))
      (func (export "keep") (param i32))
      (func (export "steal") (param i32) (result i32) (local.get 0))
      (func (export "both") (param i32 i32) (call $drop (local.get 0)))
      (func (export "all") (param $at i32) (param $count i32)
        (loop
          (call $drop (i32.load (local.get $at)))
          (local.set $at (i32.add (local.get $at) (i32.const 4)))
          (br_if 0 (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))))
    (core instance $m (instantiate $M (with "" (instance (export "drop" (func $drop))))))
    (func (export "keep") (param "r" (borrow $R)) (canon lift (core func $m "keep")))
    (func (export "steal") (param "r" (borrow $R)) (result (own $R)) (canon lift (core func $m "steal")))
    (func (export "both") (param "lent" (borrow $R)) (param "given" (own $R)) (canon lift (core func $m "both")))
    (func (export "all") (param "l" (list (borrow $R)))
      (canon lift (core func $m "all") (memory (core memory $m "memory")) (realloc (core func $m "realloc")))))
  (instance $b (instantiate $Borrower (with "r" (type $R))))
  (core module $Memory (memory (export "memory") 1))
  (core instance $memory (instantiate $Memory))
  (core func $new (canon resource.new $R))
  (core func $drop (canon resource.drop $R))
  (core func $rep (canon resource.rep $R))
  (core func $keep (canon lower (func $b "keep")))
  (core func $steal (canon lower (func $b "steal")))
  (core func $both (canon lower (func $b "both")))
  (core func $all (canon lower (func $b "all") (memory (core memory $memory "memory"))))
  (core module $M
    (import "m" "memory" (memory 1))
    (import "" "new" (func $new (param i32) (result i32)))
    (import "" "all" (func $all (param i32 i32)))
    (func (export "lend-many") (param $count i32) (local $i i32)
      (loop
        (i32.store (i32.shl (local.get $i) (i32.const 2)) (call $new (i32.mul (local.get $i) (i32.const 3))))
        (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $count))))
      (call $all (i32.const 0) (local.get $count))))
  (core instance $m (instantiate $M (with "m" (instance $memory)) (with "" (instance (export "new" (func $new)) (export "all" (func $all))))))
  (func (export "new") (param "rep" u32) (result u32) (canon lift (core func $new)))
  (func (export "drop") (param "index" u32) (canon lift (core func $drop)))
  (func (export "rep") (param "index" u32) (result u32) (canon lift (core func $rep)))
  (func (export "keep") (param "index" u32) (canon lift (core func $keep)))
  (func (export "steal") (param "index" u32) (result u32) (canon lift (core func $steal)))
  (func (export "both") (param "lent" u32) (param "given" u32) (canon lift (core func $both)))
  (func (export "lend-many") (param "count" u32) (canon lift (core func $m "lend-many"))))

(component instance $i $Loans)
(invoke "lend-many" (u32.const 10000))
(assert_return (invoke "rep" (u32.const 1)) (u32.const 0))
(assert_return (invoke "rep" (u32.const 10000)) (u32.const 29997))
;; The loans have ended, and the index that was freed last comes first.
(assert_return (invoke "drop" (u32.const 17)))
(assert_return (invoke "drop" (u32.const 9000)))
(assert_return (invoke "new" (u32.const 1)) (u32.const 9000))
(assert_return (invoke "new" (u32.const 1)) (u32.const 17))
(assert_return (invoke "new" (u32.const 0xffff_ffff)) (u32.const 10001))
(assert_return (invoke "rep" (u32.const 10001)) (u32.const 0xffff_ffff))
(assert_return (invoke "both" (u32.const 1) (u32.const 10001)))
(assert_trap (invoke "keep" (u32.const 1)) "a borrowed handle was not dropped")

(component instance $i $Loans)
(invoke "new" (u32.const 5))
(assert_trap (invoke "steal" (u32.const 1)) "a borrowed handle cannot be passed as an owned one")

(component instance $i $Loans)
(invoke "new" (u32.const 5))
(assert_trap (invoke "both" (u32.const 1) (u32.const 1)) "cannot remove an owned resource while it is borrowed")

;; No import can be a resource type that the component itself makes.
(assert_invalid
  (component (type $own (resource (rep i32))) (import "own" (type (eq $own))))
  "no earlier import has named")
(assert_invalid
  (component (type (component
    (export "own" (type $own (sub resource)))
    (import "instance" (instance (export "same" (type (eq $own))))))))
  "no earlier import has named")
