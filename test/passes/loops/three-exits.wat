;; after: dead-code
;; target: x64 arm64
;; shows: peeling
(module
  (func (param $n i32) (result i32)
    (block $out
      (loop $outer
        (loop $middle
          (loop $inner
            (local.set $n (i32.popcnt (local.get $n)))
            (br_if $out (i32.clz (local.get $n)))
            (br_if $inner (local.get $n)))
          (br_if $middle (i32.ctz (local.get $n))))
        (br $outer)))
    (local.get $n)))
