;; after: disassemble
;; has: ^addl \$-1, %e..\njne
;; has: ^vmaxss
;; lacks: test|vucomiss
(module
  (memory 1)
  (func $clear (param i32)
    (loop $again
      (i32.store8 (local.get 0) (i32.const 0))
      (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
  (func $greatest (param f32 f32) (result f32) (select (local.get 0) (local.get 1) (f32.gt (local.get 0) (local.get 1)))))
