// An executable's threads: what each has for itself, how they end the process, and their limits.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  ALL_TARGETS,
  buildAndRun,
  buildExecutable,
  gyre,
  HOST,
  IS_SWEEP,
  launcherFor,
  run,
  runOn,
  temporaryDirectory,
  WINDOWS,
} from "../../support";
import { equal, forkAll, joinAll, repeat, threaded } from "./programs";

const SUCCESS = { status: 0, stderr: "" };
const FOREVER = "(call $await (i32.const 4) (i32.const 1))";

describe.each(ALL_TARGETS)("on %s", (target) => {
  const runThreaded = (parts, flags = []) =>
    buildAndRun(threaded(parts), { flags: ["--target", target, ...flags], timeout: 60_000 });

  test.for(["-O0", "-O2"])(
    "at %s each thread has its own globals, tables, segments and unshared memories",
    async (level) => {
      const fields = `(global $own (mut i32) (i32.const 5)) (global $begun (mut i32) (i32.const 0))
      (memory $private 1) (data (memory $private) (i32.const 0) "\\07") (data $passive "a")
      (table $fixed 1 1 funcref) (elem (table $fixed) (i32.const 0) func $get) (table $growing 0 funcref)
      (func $get (result i32) (global.get $own))
      (func $begin (global.set $begun (i32.const 1))) (start $begin)`;
      const thread = `${equal("(global.get $own)", 5)} ${equal("(global.get $begun)", 1)}
      ${equal("(i32.load $private (i32.const 0))", 7)} (i32.store $private (i32.const 0) (local.get $id))
      (memory.init $private $passive (i32.const 8) (i32.const 0) (i32.const 1)) (data.drop $passive)
      (global.set $own (local.get $id))
      ${equal("(table.grow $growing (ref.func $get) (i32.const 2000))", 0)}
      (call $count (i32.const 4)) (call $await (i32.const 4) (i32.const 4))
      ${equal("(call_indirect $fixed (result i32) (i32.const 0))", "(local.get $id)")}
      ${equal("(call_indirect $growing (result i32) (i32.const 1999))", "(i32.load $private (i32.const 0))")}`;
      const main = `(global.set $own (i32.const -1)) ${forkAll(4)} ${joinAll(4)} ${equal("(call $get)", -1)}`;
      expect(await runThreaded({ fields, thread, main }, [level])).toMatchObject(SUCCESS);
    },
  );

  test("each has its own exceptions and its own collected heap", async () => {
    const fields = `(type $link (struct (field i32) (field (ref null $link)))) (tag $thrown (param (ref $link)))
      (global $list (mut (ref null $link)) (ref.null $link))
      (func $throw (param i32) (throw $thrown (struct.new $link (local.get 0) (global.get $list))))
      (func $sum (result i32) (local $sum i32)
        (loop
          (local.set $sum (i32.add (local.get $sum) (struct.get $link 0 (global.get $list))))
          (global.set $list (struct.get $link 1 (global.get $list)))
          (br_if 0 (i32.eqz (ref.is_null (global.get $list)))))
        (local.get $sum))`;
    const push = `(global.set $list (block (result (ref $link))
      (try_table (catch $thrown 0) (call $throw (local.get $id))) unreachable))`;
    const thread = `${repeat(200_000, push)} ${equal("(call $sum)", "(i32.mul (local.get $id) (i32.const 200000))")}`;
    expect(await runThreaded({ fields, thread, main: forkAll(3) + joinAll(3) })).toMatchObject(SUCCESS);
  });

  test("constant objects, method tables and casts work in each heap", async () => {
    const fields = `(type $method (func (result i32))) (type $methods (struct (field (ref $method))))
      (type $base (sub (struct (field (ref $methods))))) (type $derived (sub $base (struct (field (ref $methods)) (field (mut i32)))))
      (global $own (mut i32) (i32.const 0)) (func $get (type $method) (global.get $own))
      (global $methods (ref $methods) (struct.new $methods (ref.func $get)))
      (global $constant (ref $derived) (struct.new $derived (global.get $methods) (i32.const 3)))
      (global $any (mut anyref) (ref.null any))
      (func $poke (param $value i32)
        ${equal("(struct.get $derived 1 (global.get $constant))", 3)}
        (struct.set $derived 1 (global.get $constant) (local.get $value)) (global.set $own (local.get $value))
        (global.set $any (struct.new $base (global.get $methods)))
        (call $count (i32.const 4)) (call $await (i32.const 4) (i32.const 3))
        ${equal("(ref.test (ref $derived) (global.get $any))", 0)}
        ${equal("(call_ref $method (struct.get $methods 0 (struct.get $base 0 (ref.cast (ref $base) (global.get $any)))))", "(local.get $value)")}
        ${equal("(struct.get $derived 1 (global.get $constant))", "(local.get $value)")})`;
    const main = `${forkAll(2)} (call $poke (i32.const 77)) ${joinAll(2)}`;
    expect(await runThreaded({ fields, thread: "(call $poke (local.get $id))", main }, ["--gc-stress"])).toMatchObject(
      SUCCESS,
    );
  });

  test("a thread sees pages that another has grown, and no two get the same", async () => {
    const thread = repeat(
      200,
      `(local.set $argument (i32.shl (memory.grow (i32.const 1)) (i32.const 16)))
      ${equal("(i32.atomic.rmw.xchg (local.get $argument) (local.get $id))", 0)}
      (i32.store (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 4)) (i32.const 1))`,
    );
    const main = `${forkAll(4)} ${joinAll(4)} ${equal("(memory.size)", 801)}`;
    expect(await runThreaded({ thread, main })).toMatchObject(SUCCESS);
  });

  test.for([
    ["(drop (i32.load (i32.const 70000)))", /^wasm trap: out of bounds memory access\n {2}at address 0x11170,/],
    ["(call $thread (i32.const 0) (i32.const 0))", /^wasm trap: call stack exhausted\n/],
    ["(throw $lost)", /^wasm trap: uncaught exception/],
  ] as const)("%s in a thread ends the process, with its backtrace", async ([thread, words]) => {
    const { status, stderr } = await runThreaded({ fields: "(tag $lost)", thread, main: forkAll(1) + FOREVER });
    expect(status).toBe(134);
    expect(stderr).toMatch(words);
    expect(stderr).toContain("<thread>");
    expect(stderr).not.toContain("<main>");
  });

  test("threads that trap at once, beside one that writes and one that spawns, give one whole report", async () => {
    const thread = `(if (i32.eq (local.get $argument) (i32.const -1)) (then return))
      (if (i32.eq (local.get $argument) (i32.const 0))
        (then (i32.store8 (i32.const 100) (i32.const 35)) (loop (drop (call $write (i32.const 2) (i32.const 100) (i32.const 1))) (br 0))))
      (call $count (i32.const 4)) (call $await (i32.const 4) (i32.const 4))
      (if (i32.eq (local.get $argument) (i32.const 1)) (then (loop (drop (call $spawn (i32.const -1))) (br 0))))
      unreachable`;
    const program = await buildExecutable(threaded({ thread, main: `${forkAll(5)} ${joinAll(5)}` }), [
      "--target",
      target,
    ]);
    for (let round = 0; round < (target === HOST ? 30 : 3); round++) {
      const stderr = expect.stringMatching(/^#*wasm trap: [^#\n]*unreachable[^#\n]*\n[^#]*<thread>[^#\n]*\n#*$/);
      const outcome = runOn(target, program);
      expect(outcome).toMatchObject({ status: 134, stderr });
      expect(outcome.stderr.match(/wasm trap/g)).toHaveLength(1);
    }
  });

  test("while a trap's report waits for its reader, no other thread starts to write", async () => {
    // The backtrace is more than a pipe holds.
    const name = `$${"f".repeat(5000)}`;
    const fields = `(func ${name} (call ${name}))`;
    const main = `${forkAll(1)} ${equal("(call $read (i32.const 0) (i32.const 100) (i32.const 1))", 0)}
      (drop (call $write (i32.const 1) (i32.const 100) (i32.const 1))) ${FOREVER}`;
    const program = await buildExecutable(threaded({ fields, thread: `(call ${name})`, main }), ["--target", target]);
    const script = `mkfifo go && "$@" 0<>go 2>&1 >late | (head -c 9 && echo >go && sleep 0.3 && cat >/dev/null) && cat late`;
    const outcome = run("sh", ["-c", script, "sh", ...launcherFor(target), program], { cwd: temporaryDirectory() });
    expect(outcome).toMatchObject({ status: 0, stdout: "wasm trap" });
  });

  test("an exit wins a race with spawning", async () => {
    const thread = `(if (i32.eq (i32.atomic.rmw.add (i32.const 4) (i32.const 1)) (i32.const 40)) (then (call $proc_exit (i32.const 9))))
      (drop (call $spawn (i32.const 0))) (drop (call $spawn (i32.const 0)))`;
    const module = threaded({ thread, main: `${forkAll(1)} ${joinAll(-1)}` });
    const program = await buildExecutable(module, ["--target", target]);
    for (let round = 0; round < (target === HOST ? 30 : 3); round++)
      expect(runOn(target, program)).toMatchObject({ status: 9, stderr: "" });
  });

  test("a timeout ends threads that run and wait", async () => {
    const thread = `(if (local.get $argument) (then (loop (br 0)))) ${FOREVER}`;
    const stderr = expect.stringMatching(/^wasm trap: [^\n]*\n.*<main>[^\n]*\n$/s);
    const outcome = await runThreaded({ thread, main: forkAll(2) + joinAll(2) }, ["--timeout", "500ms"]);
    expect(outcome).toMatchObject({ status: 134, stderr });
  });

  test("stacks and own memories count against --max-memory, until their thread ends", async () => {
    const main = `(loop (if (i32.gt_s (call $spawn (i32.const 0)) (i32.const 0))
        (then (local.set $i (i32.add (local.get $i) (i32.const 1))) (br 1))))
      ${equal("(memory.grow (i32.const 200))", -1)}
      (call $count (i32.const 4)) (call $join (local.get $i))
      (loop (drop (call $sched_yield)) (br_if 0 (i32.lt_s (memory.grow (i32.const 200)) (i32.const 0))))
      (call $proc_exit (local.get $i))`;
    // Each takes 1.25 MiB and its memory, so the sixth has room for its stack alone.
    const outcome = await runThreaded({ fields: "(memory 48)", thread: FOREVER, main }, ["--max-memory", "26MiB"]);
    expect(outcome).toMatchObject({ status: 5, stderr: "" });
  });
});

test("a thread has its own instance of a preloaded module, also under --invoke", async () => {
  const library = `(module (global $own (mut i32) (i32.const 0))
    (func $add (export "add") (param i32) (result i32) (global.set $own (i32.add (global.get $own) (local.get 0))) (global.get $own))
    (func (export "_initialize") (drop (call $add (i32.const 40)))))`;
  const imports = '(import "library" "add" (func $add (param i32) (result i32)))';
  const fields =
    '(func (export "sum") (result i32) (call $main) (i32.add (call $add (i32.const 0)) (i32.load (i32.const 4))))';
  const thread = "(i32.store (i32.const 4) (call $add (i32.const 2)))";
  const main = `(drop (call $add (i32.const 60))) ${forkAll(1)} ${joinAll(1)}`;
  const directory = temporaryDirectory({
    "library.wat": library,
    "main.wat": threaded({ imports, fields, thread, main }),
  });
  const flags = ["--preload", `library=${join(directory, "library.wat")}`, "--invoke", "sum"];
  expect(await gyre(["run", "-q", ...flags, join(directory, "main.wat")])).toMatchObject({
    status: 0,
    stdout: "142\n",
  });
});

describe("a spawn fails, and later ones succeed,", () => {
  const main = `(loop (if (i32.gt_s (call $spawn (i32.const 0)) (i32.const 0))
      (then (local.set $i (i32.add (local.get $i) (i32.const 1))) (br 1))))
    (call $count (i32.const 4)) (call $join (local.get $i))
    (loop (drop (call $sched_yield)) (br_if 0 (i32.lt_s (call $spawn (i32.const 0)) (i32.const 0))))
    (call $proc_exit (i32.add (i32.gt_u (local.get $i) (i32.const 0)) (i32.gt_u (local.get $i) (i32.const 16384))))`;
  const module = threaded({ thread: FOREVER, main });

  test("when the system refuses", async () => {
    expect(run("sh", ["-c", 'ulimit -v 8600000 && exec "$0"', await buildExecutable(module)])).toMatchObject({
      status: 1,
      stderr: "",
    });
  });

  // It takes all the processes that a small machine has.
  test.runIf(IS_SWEEP)("past 16,384 threads", async () => {
    expect(await buildAndRun(module)).toMatchObject({ status: 1, stderr: "" });
  });
});

const SYSTEMS = ALL_TARGETS.filter((target) => target === HOST || target === WINDOWS);

test.for(SYSTEMS)("on %s, threads that come and go leave memory and mappings flat", async (target) => {
  const pause = `(drop (call $write (i32.const 1) (i32.const 100) (i32.const 1))) (drop (call $read (i32.const 0) (i32.const 100) (i32.const 1)))`;
  const rounds = (count: number) =>
    repeat(
      count,
      "(i32.atomic.store (i32.const 0) (i32.const 0)) (call $fork (i32.const 0)) (call $join (i32.const 1))",
    ) + pause;
  const fields = "(table 5 funcref) (tag) (type $box (struct))  (global $kept (mut anyref) (ref.null any))";
  const thread = "(if (i32.eqz (i32.and (local.get $id) (i32.const 63))) (then (global.set $kept (struct.new $box))))";
  const main = rounds(100) + rounds(IS_SWEEP && target === HOST ? 100_000 : 3000);
  const program = await buildExecutable(threaded({ fields, thread, main }), ["--target", target]);
  const [command, ...args] = [...launcherFor(target), program];
  const child = spawn(command, args);
  onTestFinished(() => void child.kill());
  const measure = async () => {
    await once(child.stdout, "data");
    const status = () => readFileSync(`/proc/${child.pid}/status`, "utf8");
    await expect.poll(status, { timeout: 60_000 }).toMatch(/^Threads:\s1$/m);
    const mappings = readFileSync(`/proc/${child.pid}/maps`, "utf8").split("\n").length;
    const [mapped, resident] = ["VmSize", "RssAnon"].map((name) =>
      Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status())[1]),
    );
    child.stdin.write("x");
    return { mappings, mapped, resident };
  };
  const [before, after] = [await measure(), await measure()];
  if (target === WINDOWS) {
    // Wine's own tables grow a little. One page that each thread left behind would be 12,000 KiB.
    expect(after.mapped).toBeLessThan(before.mapped + 8192);
    return;
  }
  expect(after.mapped).toBe(before.mapped);
  // Neighbours may merge.
  expect(after.mappings).toBeLessThanOrEqual(before.mappings + 2);
  expect(after.resident).toBeLessThanOrEqual(before.resident + 64);
});

test.for([
  ["(param i32) (result i32)", "", /must export a function "wasi_thread_start"/],
  ["(param i32) (result i32)", '(func (export "wasi_thread_start") (param i32))', /with two i32s and no result/],
  ["(param i64) (result i32)", '(func (export "wasi_thread_start") (param i32 i32))', /must take an i32 and give one/],
] as const)("an import of thread-spawn with %s beside '%s' is refused", async ([type, start, words]) => {
  const input = `(module (import "wasi" "thread-spawn" (func ${type})) (func (export "_start")) ${start})`;
  expect(await gyre(["build", "-", "-o", join(temporaryDirectory(), "program")], { input })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(words),
  });
});
