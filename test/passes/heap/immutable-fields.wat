;; after: dead-code
;; shows: immutable-fields
;; only: twice
;; lacks: field[^]*field
(module
  (type $box (struct (field i32)))
  (func $opaque)
  (func $twice (export "twice") (param $b (ref $box)) (result i32)
    (struct.get $box 0 (local.get $b))
    (call $opaque)
    (i32.add (struct.get $box 0 (local.get $b)))))
