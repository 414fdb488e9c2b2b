;; Allocates lists of 1,000 objects, each with 32 bytes of fields. The last object of each list replaces one of 312,500
;; that stay live, so the old generation keeps filling with garbage too.
(module
  (type $cell (struct (field (ref null $cell)) (field i32) (field i64) (field i64) (field i64)))
  (type $cells (array (mut (ref null $cell))))
  (global $size i32 (i32.const 31250)) ;; lists, which come to 1 GB
  (global $newest (mut (ref null $cell)) (ref.null $cell))

  (func $cell (param $next (ref null $cell)) (param $mark i32) (result (ref $cell))
    (struct.new $cell (local.get $next) (local.get $mark) (i64.const 1) (i64.const 2) (i64.const 3)))

  (func (export "_start")
    (local $live (ref $cells)) (local $list (ref null $cell)) (local $turn i32) (local $place i32) (local $i i32)
    (local.set $live (array.new_default $cells (i32.const 312500)))
    (loop $fill
      (array.set $cells (local.get $live) (local.get $i) (call $cell (ref.null $cell) (local.get $i)))
      (br_if $fill (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (array.len (local.get $live)))))
    (loop $lists
      (local.set $place (i32.rem_u (local.get $turn) (array.len (local.get $live))))
      (if (i32.ne (struct.get $cell 1 (array.get $cells (local.get $live) (local.get $place))) (local.get $place))
        (then (unreachable)))
      (local.set $list (call $cell (ref.null $cell) (local.get $place)))
      (array.set $cells (local.get $live) (local.get $place) (local.get $list))
      (local.set $i (i32.const 999))
      (loop $cells
        (local.set $list (call $cell (local.get $list) (local.get $i)))
        (br_if $cells (local.tee $i (i32.sub (local.get $i) (i32.const 1)))))
      (global.set $newest (local.get $list))
      (br_if $lists (i32.lt_u (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (global.get $size))))
    (if (i32.ne (struct.get $cell 1 (global.get $newest)) (i32.const 1)) (then (unreachable)))))
