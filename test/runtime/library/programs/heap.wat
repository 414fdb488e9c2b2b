(module
  (type $cell (struct (field i32) (field anyref)))
  (type $bytes (array (mut i8)))
  (import "host" "visit" (func $visit (param anyref) (result anyref)))
  (tag $problem (param anyref))
  (global $kept (export "kept") (mut anyref) (ref.null none))
  (table (export "shelf") 2 anyref)

  (func $cell (export "cell") (param i32 anyref) (result anyref) (struct.new $cell (local.get 0) (local.get 1)))
  (func $number (export "number") (param anyref) (result i32) (struct.get $cell 0 (ref.cast (ref $cell) (local.get 0))))
  (func (export "next") (param anyref) (result anyref) (struct.get $cell 1 (ref.cast (ref $cell) (local.get 0))))
  (func (export "wrap") (param externref) (result anyref) (call $cell (i32.const 0) (any.convert_extern (local.get 0))))
  (func (export "unwrap") (param anyref) (result externref)
    (extern.convert_any (struct.get $cell 1 (ref.cast (ref $cell) (local.get 0)))))
  (func (export "bytes") (param i32) (result anyref) (array.new_default $bytes (local.get 0)))
  (func (export "byte") (param anyref i32) (result i32)
    (array.get_u $bytes (ref.cast (ref $bytes) (local.get 0)) (local.get 1)))

  ;; Makes a list of so many cells, which $kept holds until it is complete.
  (func (export "churn") (param $count i32)
    (global.set $kept (ref.null none))
    (loop $again
      (global.set $kept (call $cell (local.get $count) (global.get $kept)))
      (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
    (global.set $kept (ref.null none)))

  ;; Only this frame refers to $own while the host runs.
  (func (export "visit") (result i32) (local $own anyref)
    (local.set $own (call $cell (i32.const 30) (ref.null none)))
    (i32.add (call $number (call $visit (call $cell (i32.const 12) (ref.null none)))) (call $number (local.get $own))))

  (func (export "catch") (param anyref) (result exnref)
    (block $caught (result exnref) (try_table (catch_all_ref $caught) (throw $problem (local.get 0))) (unreachable)))
  (func (export "payload") (param exnref) (result anyref)
    (block $caught (result anyref) (try_table (catch $problem $caught) (throw_ref (local.get 0))) (unreachable))))
