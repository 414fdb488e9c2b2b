;; after: select
;; target: x64 arm64
;; has: switch
;; The table lies among the code, which a disassembler cannot read.
(module
  (func (param i32) (result i32)
    (block (block (block (block (br_table 0 1 2 1 0 2 1 3 (local.get 0)))
      (return (i32.const 10))) (return (i32.const 11))) (return (i32.const 12)))
    (i32.const 13)))
