;; after: dead-code
(module
  (func $hints (param $a i32) (param $b i32) (result i32)
    (i32.const 1)
    (local.get $a)
    (@metadata.code.branch_hint "\00")
    (br_if 0)
    (drop)
    (local.get $b)
    (@metadata.code.branch_hint "\01")
    (if (result i32) (then (i32.const 2)) (else (i32.const 3)))))
