;; Builds a forest, and replaces each tree four times. The work is in proportion to the live heap.
(module
  (type $node (struct (field (ref null $node)) (field (ref null $node)) (field i32)))
  (type $forest (array (mut (ref null $node))))
  (global $size i32 (i32.const 16384)) ;; trees of 127 nodes

  (func $tree (param $depth i32) (param $mark i32) (result (ref null $node))
    (if (i32.eqz (local.get $depth)) (then (return (ref.null $node))))
    (struct.new $node
      (call $tree (i32.sub (local.get $depth) (i32.const 1)) (local.get $mark))
      (call $tree (i32.sub (local.get $depth) (i32.const 1)) (local.get $mark))
      (local.get $mark)))

  (func $sum (param $node (ref null $node)) (result i32)
    (if (ref.is_null (local.get $node)) (then (return (i32.const 0))))
    (i32.add
      (struct.get $node 2 (local.get $node))
      (i32.add
        (call $sum (struct.get $node 0 (local.get $node)))
        (call $sum (struct.get $node 1 (local.get $node))))))

  (func (export "_start") (local $forest (ref $forest)) (local $pass i32) (local $i i32)
    (local.set $forest (array.new_default $forest (global.get $size)))
    (loop $passes
      (local.set $i (i32.const 0))
      (loop $trees
        (if (i32.ne (call $sum (array.get $forest (local.get $forest) (local.get $i)))
                    (i32.mul (local.get $pass) (i32.const 127)))
          (then (unreachable)))
        (array.set $forest (local.get $forest) (local.get $i)
          (call $tree (i32.const 7) (i32.add (local.get $pass) (i32.const 1))))
        (br_if $trees (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (global.get $size))))
      (br_if $passes (i32.lt_u (local.tee $pass (i32.add (local.get $pass) (i32.const 1))) (i32.const 5))))))
