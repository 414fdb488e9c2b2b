;; after: redundant-phis
;; shows: redundant-phis
;; lacks: = phi
(module
  (func (param $kept i32) (param $go i32) (result i32)
    (loop $again
      (local.set $kept (local.get $kept))
      (br_if $again (local.get $go)))
    (local.get $kept)))
