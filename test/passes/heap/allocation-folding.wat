;; after: allocation-folding
;; shows: allocation-folding
;; has: allocate_behind
(module
  (type $pair (struct (field i32) (field anyref)))
  (func (export "two") (param i32) (result anyref)
    (struct.new $pair (local.get 0) (struct.new $pair (local.get 0) (ref.null none)))))
