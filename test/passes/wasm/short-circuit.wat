;; after: dead-code
;; only: tests
;; shows: jump-threading
;; enable: inlining
;; lacks: = phi
;; The edges that bring a constant go straight to their arm, from `a && b` and from the inlined predicate alike.
(module
  (memory 1)
  (func $tests (param $a i32) (param $b i32)
    (if (if (result i32) (local.get $a) (then (i32.load (local.get $b))) (else (i32.const 0)))
      (then (i32.store (local.get $a) (i32.const 1))))
    (br_if 0 (i32.eqz (call $isOdd (local.get $a))))
    (i32.store (local.get $b) (i32.const 2)))
  (func $isOdd (param i32) (result i32)
    (if (i32.and (local.get 0) (i32.const 1)) (then (return (i32.const 1))))
    (i32.const 0)))
