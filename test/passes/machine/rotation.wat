;; after: disassemble
;; target: x64 arm64
;; shows: rotation
;; lacks: ^jmp -|^b #-
(module
  (memory 1)
  (func (param $at i32)
    (block $done
      (loop $again
        (br_if $done (i32.eqz (local.get $at)))
        (local.set $at (i32.load (local.get $at)))
        (br $again)))))
