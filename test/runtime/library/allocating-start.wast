;; A library calls its start function from within the call that makes the instance, so a collection there finds two
;; calls from the host and no callback between them.
(module
  (type $link (struct (field $value i32) (field $next (ref null $link))))
  (type $litter (array (mut i64)))
  (global $litter (mut (ref null $litter)) (ref.null $litter))
  (global $sum (export "sum") (mut i32) (i32.const 0))
  (func $start (local $list (ref null $link)) (local $count i32)
    (loop $build
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (local.set $list (struct.new $link (local.get $count) (local.get $list)))
      (global.set $litter (array.new_default $litter (i32.const 10000)))
      (br_if $build (i32.lt_u (local.get $count) (i32.const 1000))))
    (loop $add
      (global.set $sum (i32.add (global.get $sum) (struct.get $link $value (local.get $list))))
      (br_if $add (i32.eqz (ref.is_null (local.tee $list (struct.get $link $next (local.get $list))))))))
  (start $start))
(assert_return (get "sum") (i32.const 500500))
