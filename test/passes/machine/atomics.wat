;; after: disassemble
;; target: x64 arm64
;; has: ^xchgl %r\w+, \d+$
;; has: ^lock\s+xaddq
;; has: ^lock\s+orb
;; has: ^lock\s+cmpxchgw .*\njne
;; has: ^mfence
;; has: ^ldar w
;; has: ^stlr w
;; has: ^ldaxr x.*\nadd .*\nstlxr .*\ncbnz
;; has: ^ldaxrh .*\nand .*\nstlxrh .*\ncbnz
;; has: ^ldaxr w.*\nstlxr .*\ncbnz
;; has: ^ldaxrb .*\ncmp .*uxtb\nb\.ne .*\nstlxrb .*\ncbnz
;; has: ^dmb ish
;; lacks: ^(ldxr|stxr|ldapr|cas|swp|ldadd)
;; The sequences for sequential consistency. An emulator on x64 would run weaker ones just as well.
(module
  (memory 1 1 shared)
  (func $load (result i32) (i32.atomic.load (i32.const 8)))
  (func $store (param i32) (i32.atomic.store (i32.const 8) (local.get 0)))
  (func $add (param i64) (result i64) (i64.atomic.rmw.add (i32.const 8) (local.get 0)))
  (func $unused_or (param i32 i32) (drop (i32.atomic.rmw8.or_u (local.get 0) (local.get 1))))
  (func $and (param i32) (result i32) (i32.atomic.rmw16.and_u (i32.const 8) (local.get 0)))
  (func $exchange (param i32) (result i32) (i32.atomic.rmw.xchg (i32.const 8) (local.get 0)))
  (func $replace (param i32 i32) (result i32) (i32.atomic.rmw8.cmpxchg_u (i32.const 8) (local.get 0) (local.get 1)))
  (func $fence (atomic.fence)))
