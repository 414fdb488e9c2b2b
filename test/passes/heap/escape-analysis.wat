;; after: escape-analysis
;; shows: escape-analysis
;; lacks: allocate
;; has: phi
(module
  (type $counter (struct (field (mut i32))))
  (func (export "count") (param $n i32) (result i32) (local $c (ref $counter))
    (local.set $c (struct.new $counter (i32.const 0)))
    (loop $again
      (struct.set $counter 0 (local.get $c) (i32.add (struct.get $counter 0 (local.get $c)) (local.get $n)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (struct.get $counter 0 (local.get $c))))
