;; after: dead-code
(module
  (func $table_with_fall_through (param $i i32) (result i32) (local $r i32)
    (block $done
      (block $second
        (block $first (br_table $first $second $first $done $second $first $done (local.get $i)))
        (local.set $r (i32.const 1)))
      (local.set $r (i32.add (local.get $r) (i32.const 2))))
    (local.get $r))
  (func $few_ranges_become_branches (param $i i32) (result i32)
    (block $default
      (block $range
        (block $zero (br_table $zero $default $range $range $range $default (local.get $i)))
        (return (i32.const 10)))
      (return (i32.const 11)))
    (i32.const 12))
  (func $negative_constant_takes_the_default (result i32)
    (block $default
      (block $case (br_table $case $case $default (i32.const -1)))
      (return (i32.const 1)))
    (i32.const 2)))
