// Commands that spawn threads, from parts in the text format.

const WASI = {
  proc_exit: "(param i32)",
  sched_yield: "(result i32)",
  fd_close: "(param i32) (result i32)",
  fd_fdstat_set_flags: "(param i32 i32) (result i32)",
  fd_renumber: "(param i32 i32) (result i32)",
  fd_read: "(param i32 i32 i32 i32) (result i32)",
  fd_write: "(param i32 i32 i32 i32) (result i32)",
  fd_pread: "(param i32 i32 i32 i64 i32) (result i32)",
  path_open: "(param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)",
};

/** The word at 0 counts the threads that have finished. The words up to 64 are free for a test's own use. */
const HELPERS = `
  (func $assert (param i32) (if (i32.eqz (local.get 0)) (then unreachable)))
  (func $count (param $word i32)
    (drop (i32.atomic.rmw.add (local.get $word) (i32.const 1)))
    (drop (memory.atomic.notify (local.get $word) (i32.const -1))))
  (func $await (param $word i32) (param $least i32) (local $seen i32)
    (loop
      (if (i32.lt_u (local.tee $seen (i32.atomic.load (local.get $word))) (local.get $least))
        (then (drop (memory.atomic.wait32 (local.get $word) (local.get $seen) (i64.const -1))) (br 1)))))
  (func $join (param i32) (call $await (i32.const 0) (local.get 0)))
  (func $fork (param i32) (call $assert (i32.gt_s (call $spawn (local.get 0)) (i32.const 0))))
  ;; Each buffer has its vector and its count in the 12 bytes before it. These give the error.
  (func $vector (param $buffer i32) (param $size i32) (result i32 i32)
    (i32.store (i32.sub (local.get $buffer) (i32.const 12)) (local.get $buffer))
    (i32.store (i32.sub (local.get $buffer) (i32.const 8)) (local.get $size))
    (i32.sub (local.get $buffer) (i32.const 12)) (i32.const 1))
  (func $read (param $file i32) (param $buffer i32) (param $size i32) (result i32)
    (call $fd_read (local.get $file) (call $vector (local.get $buffer) (local.get $size)) (i32.sub (local.get $buffer) (i32.const 4))))
  (func $write (param $file i32) (param $buffer i32) (param $size i32) (result i32)
    (call $fd_write (local.get $file) (call $vector (local.get $buffer) (local.get $size)) (i32.sub (local.get $buffer) (i32.const 4))))
  ;; Opens the file whose name is this one letter. Only one thread may use it.
  (func $open (param $letter i32) (result i32)
    (i32.store8 (i32.const 64) (local.get $letter))
    (call $assert (i32.eqz (call $path_open (i32.const 3) (i32.const 0) (i32.const 64) (i32.const 1) (i32.const 0)
      (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 68))))
    (i32.load (i32.const 68)))`;

/** `thread` has the locals `$id`, `$argument` and `$i`, and `main` has `$i` and `$file`. */
export function threaded({ thread, main, imports = "", fields = "", pages = "1 1000" }): string {
  const calls = Object.entries(WASI).map(
    ([name, type]) => `(import "wasi_snapshot_preview1" "${name}" (func $${name} ${type}))`,
  );
  return `(module ${calls.join("\n")} ${imports}
    (import "wasi" "thread-spawn" (func $spawn (param i32) (result i32)))
    (import "env" "memory" (memory ${pages} shared))
    (export "memory" (memory 0))
    ${fields} ${HELPERS}
    (func $thread (export "wasi_thread_start") (param $id i32) (param $argument i32) (local $i i32)
      ${thread} (call $count (i32.const 0)))
    (func $main (export "_start") (local $i i32) (local $file i32) ${main}))`;
}

/** Counts `$i` up from 0. */
export function repeat(count: number, body: string): string {
  return `(local.set $i (i32.const 0))
    (loop ${body} (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const ${count}))))`;
}

export const equal = (found: string, expected: string | number) =>
  `(call $assert (i32.eq ${found} ${typeof expected === "number" ? `(i32.const ${expected})` : expected}))`;

export const forkAll = (count: number) => repeat(count, "(call $fork (local.get $i))");
export const joinAll = (count: number) => `(call $join (i32.const ${count}))`;
