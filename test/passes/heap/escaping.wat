;; after: escape-analysis
;; enable: escape-analysis
;; has: allocate
(module
  (type $box (struct (field (mut i32))))
  (global $kept (mut anyref) (ref.null none))
  (func (export "keep") (param i32) (result i32) (local $b (ref $box))
    (local.set $b (struct.new $box (i32.const 1)))
    (if (local.get 0) (then (global.set $kept (local.get $b))))
    (struct.get $box 0 (local.get $b))))
