;; Counts primes on several threads, by the conventions of wasi-threads: the module imports its shared memory and
;; `thread-spawn`, and exports `wasi_thread_start`, which a new instance runs on each new thread.
(module
  (import "env" "memory" (memory 1 1 shared))
  (import "wasi" "thread-spawn" (func $spawn (param $argument i32) (result i32)))

  ;; The addresses of what the threads share.
  (global $next i32 (i32.const 0))
  (global $found i32 (i32.const 4))
  (global $running i32 (i32.const 8))

  (func $is_prime (param $number i32) (result i32)
    (local $divisor i32)
    (local.set $divisor (i32.const 2))
    (loop $again
      (if (i32.gt_u (local.get $divisor) (i32.div_u (local.get $number) (local.get $divisor)))
        (then (return (i32.ge_u (local.get $number) (i32.const 2)))))
      (if (i32.rem_u (local.get $number) (local.get $divisor))
        (then
          (local.set $divisor (i32.add (local.get $divisor) (i32.const 1)))
          (br $again))))
    (i32.const 0))

  ;; Takes numbers until none is left.
  (func $work (param $limit i32)
    (local $number i32)
    (loop $again
      (local.set $number (i32.atomic.rmw.add (global.get $next) (i32.const 1)))
      (if (i32.lt_u (local.get $number) (local.get $limit))
        (then
          (drop (i32.atomic.rmw.add (global.get $found) (call $is_prime (local.get $number))))
          (br $again)))))

  (func $leave
    (drop (i32.atomic.rmw.sub (global.get $running) (i32.const 1)))
    (drop (memory.atomic.notify (global.get $running) (i32.const 1))))

  (func (export "wasi_thread_start") (param $id i32) (param $limit i32)
    (call $work (local.get $limit))
    (call $leave))

  ;; Gives how many primes lie below the limit. If a spawn fails, the other threads do its share.
  (func (export "count") (param $limit i32) (param $helpers i32) (result i32)
    (local $left i32)
    (loop $again
      (if (local.get $helpers)
        (then
          (drop (i32.atomic.rmw.add (global.get $running) (i32.const 1)))
          (if (i32.lt_s (call $spawn (local.get $limit)) (i32.const 0)) (then (call $leave)))
          (local.set $helpers (i32.sub (local.get $helpers) (i32.const 1)))
          (br $again))))
    (call $work (local.get $limit))
    (loop $again
      (if (local.tee $left (i32.atomic.load (global.get $running)))
        (then
          (drop (memory.atomic.wait32 (global.get $running) (local.get $left) (i64.const -1)))
          (br $again))))
    (i32.atomic.load (global.get $found))))
