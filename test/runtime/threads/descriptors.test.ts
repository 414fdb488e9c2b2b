// WASI's descriptors, used by several threads at once.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  ALL_TARGETS,
  buildAndRun,
  buildExecutable,
  HAS_STARTER,
  launcherFor,
  run,
  runOn,
  starter,
  temporaryDirectory,
  WINDOWS,
} from "../../support";
import { equal, forkAll, joinAll, repeat, threaded } from "./programs";

const SUCCESS = { status: 0, stderr: "" };
const BAD_DESCRIPTOR = 8;
const NON_BLOCKING = 4;
const letter = (name: string) => `(i32.const ${name.charCodeAt(0)})`;
const BUFFER = "(i32.add (i32.const 1024) (i32.shl (local.get $argument) (i32.const 6)))";

describe.each(ALL_TARGETS)("on %s", (target) => {
  const flags = ["--target", target, "--dir", "."];

  test("a read that races with close and renumber reaches its own file or none, and no handle leaks", async () => {
    // Number 5 only ever stands for a. A handle that was closed too early would soon be b's.
    const thread = `(loop
      (local.set $i (call $fd_pread (i32.const 5) (call $vector ${BUFFER} (i32.const 1)) (i64.const 0) (i32.sub ${BUFFER} (i32.const 4))))
      (if (local.get $i) (then ${equal("(local.get $i)", BAD_DESCRIPTOR)}) (else ${equal(`(i32.load8_u ${BUFFER})`, letter("a"))}))
      (br_if 0 (i32.eqz (i32.atomic.load (i32.const 4)))))`;
    const round = `(local.set $file (call $open ${letter("a")}))
      (if (i32.eq (local.get $file) (i32.const 5))
        (then ${equal(`(call $fd_renumber (call $open ${letter("a")}) (i32.const 5))`, 0)}))
      ${equal("(call $fd_close (local.get $file))", 0)}
      ${equal("(call $fd_close (local.get $file))", BAD_DESCRIPTOR)}
      (drop (call $fd_close (i32.const 4)))
      ${equal(`(call $open ${letter("b")})`, 4)}`;
    // Under Wine, each call is a request to its server.
    const rounds = target === WINDOWS ? 500 : 10_000;
    const main = `(drop (call $open ${letter("b")})) ${forkAll(3)} ${repeat(rounds, round)} (call $count (i32.const 4)) ${joinAll(3)}`;
    const command = [...launcherFor(target), await buildExecutable(threaded({ thread, main }), flags)];
    const cwd = temporaryDirectory({ a: "a", b: "b" });
    expect(run("sh", ["-c", 'ulimit -n 40 && exec "$@"', "sh", ...command], { cwd })).toMatchObject(SUCCESS);
  });

  test("reads at an offset leave alone the position that another thread reads from", async () => {
    const thread = `(loop
      (drop (call $fd_pread (i32.const 4) (call $vector ${BUFFER} (i32.const 1)) (i64.const 7) (i32.sub ${BUFFER} (i32.const 4))))
      (br_if 0 (i32.eqz (i32.atomic.load (i32.const 4)))))`;
    const bytes = Uint8Array.from({ length: 50_000 }, (_, i) => i);
    const round = `${equal("(call $read (i32.const 4) (i32.const 100) (i32.const 1))", 0)}
      ${equal("(i32.load8_u (i32.const 100))", "(i32.and (local.get $i) (i32.const 255))")}`;
    const main = `${equal(`(call $open ${letter("a")})`, 4)} ${forkAll(2)} ${repeat(bytes.length, round)}
      (call $count (i32.const 4)) ${joinAll(2)}`;
    const executable = await buildExecutable(threaded({ thread, main }), flags);
    expect(runOn(target, executable, [], { cwd: temporaryDirectory({ a: bytes }) })).toMatchObject(SUCCESS);
  });

  test("a read that blocks stops no other call, and outlives a close", async () => {
    const thread = `(call $count (i32.const 4))
      (local.set $i (call $read (i32.const 0) ${BUFFER} (i32.const 1)))
      (if (local.get $i) (then ${equal("(local.get $i)", BAD_DESCRIPTOR)}) (else ${equal(`(i32.load8_u ${BUFFER})`, letter("x"))}))`;
    const main = `${forkAll(1)} (call $await (i32.const 4) (i32.const 1))
      (drop (memory.atomic.wait32 (i32.const 8) (i32.const 0) (i64.const 100_000_000)))
      ${equal(`(call $fd_renumber (call $open ${letter("a")}) (i32.const 0))`, 0)}
      ${equal("(call $read (i32.const 0) (i32.const 100) (i32.const 1))", 0)}
      ${equal("(call $fd_close (i32.const 0))", 0)}
      ${equal("(call $write (i32.const 1) (i32.const 100) (i32.const 1))", 0)} ${joinAll(1)}`;
    const [command, ...args] = [...launcherFor(target), await buildExecutable(threaded({ thread, main }), flags)];
    const child = spawn(command, args, { cwd: temporaryDirectory({ a: "xx" }), timeout: 60_000 });
    expect(String(await once(child.stdout, "data"))).toBe("x");
    child.stdin.on("error", () => {}).write("x");
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test.skipIf(target === WINDOWS && !HAS_STARTER)(
    "of reads that must not block and race for one byte, none does",
    async () => {
      const rounds = 5000;
      const round = "(i32.add (local.get $i) (i32.const 1))";
      const thread = repeat(
        rounds,
        `(call $await (i32.const 4) ${round})
      (if (i32.eqz (call $read (i32.const 0) ${BUFFER} (i32.const 1))) (then (call $count (i32.const 12))))
      (call $count (i32.const 8))`,
      );
      const feed = `${equal("(call $write (i32.const 1) (i32.const 100) (i32.const 1))", 0)}
      (call $count (i32.const 4)) (call $await (i32.const 8) (i32.mul ${round} (i32.const 3)))`;
      const main = `${equal(`(call $fd_fdstat_set_flags (i32.const 0) (i32.const ${NON_BLOCKING}))`, 0)}
      ${forkAll(3)} ${repeat(rounds, feed)} ${equal("(i32.load (i32.const 12))", rounds)}`;
      const inShell = ["sh", "-c", 'mkfifo p && exec "$@" 0<>p >p', "sh", ...launcherFor(target)];
      const [command, ...args] = target === WINDOWS ? starter("loop") : inShell;
      const program = await buildExecutable(threaded({ thread, main }), flags);
      expect(run(command, [...args, program], { cwd: temporaryDirectory(), timeout: 60_000 })).toMatchObject(SUCCESS);
    },
  );

  // No pipe lies in a directory of Windows.
  test.skipIf(target === WINDOWS)("an open that blocks stops no other open", async () => {
    const cwd = temporaryDirectory();
    run("mkfifo", [join(cwd, "p")]);
    const openForWriting = `(call $path_open (i32.const 3) (i32.const 0) (i32.const 80) (i32.const 1) (i32.const 0)
      (i64.const 64) (i64.const 0) (i32.const 0) (i32.const 84))`;
    const thread = `(i32.store8 (i32.const 80) ${letter("p")}) ${equal(openForWriting, 0)}`;
    const main = `${forkAll(1)} (local.set $file (call $open ${letter("p")})) ${joinAll(1)}
      ${equal("(i32.add (local.get $file) (i32.load (i32.const 84)))", 4 + 5)}`;
    expect(await buildAndRun(threaded({ thread, main }), { flags, cwd })).toMatchObject(SUCCESS);
  });

  test("threads that read one embedded file get each byte once", async () => {
    const thread = `(loop
      ${equal(`(call $read (i32.const 4) ${BUFFER} (i32.const 1))`, 0)}
      (if (i32.load (i32.sub ${BUFFER} (i32.const 4)))
        (then (drop (i32.atomic.rmw.add (i32.const 4) (i32.const 1))) (br 1))))`;
    const main = `(drop (call $open ${letter("a")})) ${forkAll(4)} ${joinAll(4)} ${equal("(i32.load (i32.const 4))", 300_000)}`;
    const embedded = ["--target", target, "--embed-dir", `${temporaryDirectory({ a: "a".repeat(300_000) })}::.`];
    expect(await buildAndRun(threaded({ thread, main }), { flags: embedded })).toMatchObject(SUCCESS);
  });
});
