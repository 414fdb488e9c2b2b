;; after: barrier-elimination
;; shows: barrier-elimination
(module
  (type $link (struct (field (mut anyref))))
  (func (export "ring") (param $old (ref $link)) (local $young (ref $link))
    (local.set $young (struct.new_default $link))
    (struct.set $link 0 (local.get $young) (local.get $old))
    (struct.set $link 0 (local.get $old) (local.get $young))))
