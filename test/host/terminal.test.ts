// What the command line shows and keeps: progress, summary, colour, suggestions, threads and the cache of `run`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync, utimesSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SHAPES } from "../../bench/scaling/shapes.mjs";
import { commandLinePath, gyre, HELLO, packageDirectory, requireTool, run, temporaryDirectory } from "../support";

const MANY_FUNCTIONS = SHAPES["tiny-functions"](0.02);
const { NO_COLOR: _, ...COLOURFUL } = { ...process.env, TERM: "xterm" } as NodeJS.ProcessEnv;

describe.skipIf(!requireTool("script"))("on a terminal", () => {
  async function onTerminal(words: string, cwd: string, env = {}, prefix = "") {
    const command = `${prefix} ${process.execPath} ${await commandLinePath()} ${words}`;
    return run("script", ["-qec", command, "/dev/null"], { cwd, env: { ...COLOURFUL, ...env } }).stdout;
  }

  test("messages have colour, unless NO_COLOR is set", async () => {
    const cwd = temporaryDirectory();
    expect(await onTerminal("check missing", cwd)).toMatch("\x1b[1;31mgyre:\x1b[0m cannot read missing");
    expect(await onTerminal("check missing", cwd, { NO_COLOR: "1" })).toMatch(/^gyre: cannot read missing/);
  });

  test("a build that has taken a second shows a bar, and erases it", async () => {
    const cwd = temporaryDirectory({ "in.wasm": MANY_FUNCTIONS });
    const shown = await onTerminal("build - -o out", cwd, { NO_COLOR: "1" }, "(sleep 1.5; cat in.wasm) |");
    expect(shown).toMatch(/compiling \[=+ +\] \d\d%/);
    expect(shown.split("\r\x1b[K").at(-1)).toMatch(/^gyre: wrote out /);
  });
});

test("a build ends with one line that gives size and time, unless it is quiet", async () => {
  const cwd = temporaryDirectory({ "in.wat": HELLO });
  const { stderr } = await gyre(["build", "in.wat", "-o", "out"], { cwd, env: COLOURFUL });
  const size = (statSync(join(cwd, "out")).size / 1000).toFixed(1);
  expect(stderr).toMatch(new RegExp(`^gyre: wrote out \\(${size} KB\\) in [\\d.]+ m?s\n$`));
  expect((await gyre(["build", "in.wat", "-o", "out", "-q"], { cwd })).stderr).toBe("");
});

test.each([
  [["biuld"], "(did you mean build?)"],
  [["build", "--traget=x64"], "(did you mean --target?)"],
  [["build", "-target", "x64"], "(did you mean --target?)"],
  [["build", "--inherit"], "(did you mean --inherit-env?)"],
  [["build", "--invoke", "f"], "(it belongs to gyre run)"],
  [["build", "-", "-o", "/dev/null", "--disable", "inlineing"], "(did you mean inlining?)"],
  [["build", "--frobnicate"], '"--frobnicate"; see'],
  [["build", "--jobs", "1.5"], "--jobs takes a number from 1"],
])("%j gets %s", async (words, advice) => {
  const { stderr, status } = await gyre(words, { input: HELLO });
  expect([stderr, status]).toEqual([expect.stringContaining(advice), 2]);
});

test.each(["SIGINT", "SIGKILL"] as const)(
  "%s while the output is written leaves the old one or the new",
  async (signal) => {
    const cwd = temporaryDirectory({ "in.wasm": SHAPES["data-segments"](1), out: "old" });
    const child = spawn(process.execPath, [await commandLinePath("release"), "build", "in.wasm", "-o", "out"], { cwd });
    const watcher = watch(cwd, () => child.kill(signal));
    await once(child, "exit");
    watcher.close();
    await gyre(["build", "in.wasm", "-o", "whole"], { cwd, profile: "release" });
    const left = readFileSync(join(cwd, "out"));
    expect(left.equals(Buffer.from("old")) || left.equals(readFileSync(join(cwd, "whole")))).toBe(true);
    if (signal === "SIGINT") expect(readdirSync(cwd).sort()).toEqual(["in.wasm", "out", "whole"]);
  },
);

test.each(["SIGINT", "SIGTERM"] as const)("run passes %s on to the guest, and ends by it", async (signal) => {
  const cwd = temporaryDirectory({ "in.wat": HELLO.replace(/\)\)$/, "(loop (br 0))))") });
  // A guest that outlived the command would hold the pipes open, and then report its timeout.
  const words = ["run", "--no-cache", "--timeout", "20s", "in.wat"];
  const child = spawn(process.execPath, [await commandLinePath(), ...words], { cwd });
  const complaints = child.stderr.toArray();
  await once(child.stdout, "data");
  child.kill(signal);
  expect(await once(child, "close")).toEqual([null, signal]);
  expect((await complaints).join("")).toBe("");
});

describe("--jobs", () => {
  const build = (cwd: string, jobs: number, ...flags: string[]) =>
    gyre(["build", "in.wasm", "-o", `out${jobs}`, "--jobs", `${jobs}`, ...flags], { cwd, profile: "release" });

  test.each(["exe", "so"])("changes no byte of an %s", async (kind) => {
    const cwd = temporaryDirectory({ "in.wasm": SHAPES["tiny-functions"](0.06) });
    for (const jobs of [1, 3]) expect((await build(cwd, jobs, "--emit", kind)).status).toBe(0);
    expect(readFileSync(join(cwd, "out3")).equals(readFileSync(join(cwd, "out1")))).toBe(true);
  });

  test("changes no byte of what comes from standard input, which workers cannot read for themselves", async () => {
    const input = SHAPES["tiny-functions"](0.06);
    const cwd = temporaryDirectory({ "in.wasm": input });
    expect((await build(cwd, 1)).status).toBe(0);
    expect((await gyre(["build", "-", "-o", "piped", "-j3"], { cwd, input, profile: "release" })).status).toBe(0);
    expect(readFileSync(join(cwd, "piped")).equals(readFileSync(join(cwd, "out1")))).toBe(true);
  });

  test("changes no error", async () => {
    // Every `i32.add` before a call becomes an `i64.add`.
    const module = Buffer.from(MANY_FUNCTIONS).map((byte, i, all) =>
      byte === 0x6a && all[i + 1] === 0x10 ? 0x7c : byte,
    );
    const cwd = temporaryDirectory({ "in.wasm": module });
    const { stderr } = await build(cwd, 1);
    expect(stderr).toMatch(/type mismatch/);
    expect((await build(cwd, 3)).stderr).toBe(stderr);
  });

  test("leaves the blame on the first invalid function, though a later one is inlined earlier", async () => {
    const text = '(module (func (export "_start") (call 2)) (func (i32.const 1)) (func (i32.add)))';
    expect((await build(temporaryDirectory({ "in.wasm": text }), 1)).stderr).toMatch(/in function 1\b/);
  });

  test.each(["rmSync(input)", "appendFileSync(input, new Uint8Array([0, 1, 0]))"])(
    "says that the input has changed if %s comes before a worker reads it",
    async (change) => {
      const cwd = temporaryDirectory({ "in.wasm": SHAPES["tiny-functions"](0.2) });
      cpSync(await packageDirectory("release"), join(cwd, "gyre"), { recursive: true });
      const worker = join(cwd, "gyre/workers/worker.js");
      // This listener comes first, and waits until the main thread has read its own and begun.
      const meddling = `process.getBuiltinModule("node:worker_threads").parentPort.on("message", ({ input, counter }) => {
        while (Atomics.load(counter, 0) === 0);
        process.getBuiltinModule("node:fs").${change};
      });`;
      writeFileSync(worker, meddling + readFileSync(worker, "utf8"));
      const words = ["gyre/cli/gyre.js", "build", "in.wasm", "-o", "out", "-j2"];
      expect(run(process.execPath, words, { cwd })).toMatchObject({
        status: 1,
        stderr: "gyre: in.wasm: the file changed while it was being compiled; try again\n",
      });
    },
  );

  test("reports a worker that dies with a batch", async () => {
    const cwd = temporaryDirectory({ "in.wasm": SHAPES["tiny-functions"](0.2) });
    cpSync(await packageDirectory("release"), join(cwd, "gyre"), { recursive: true });
    const dying = `(await import("node:worker_threads")).parentPort.on("message", ({ counter }) => {
      Atomics.add(counter, 0, 1);
      process.exit(3);
    });`;
    writeFileSync(join(cwd, "gyre/workers/worker.js"), dying);
    const words = ["gyre/cli/gyre.js", "build", "in.wasm", "-o", "out", "-j2"];
    const { stderr, status } = run(process.execPath, words, { cwd });
    expect([stderr, status]).toEqual([expect.stringMatching(/a worker thread died \(exit code 3\)/), 1]);
  });
});

describe("the cache of run", () => {
  function setUp() {
    const cwd = temporaryDirectory({ "in.wat": HELLO });
    const directory = join(cwd, "gyre");
    const start = (...flags: string[]) =>
      gyre(["run", ...flags, "in.wat"], { cwd, env: { ...process.env, XDG_CACHE_HOME: cwd } });
    return { cwd, directory, start };
  }

  test("serves a second run, until the input or the options change", async () => {
    const { cwd, directory, start } = setUp();
    await start();
    writeFileSync(join(directory, readdirSync(directory)[0]), "#!/bin/sh\necho cached\n");
    expect((await start()).stdout).toBe("cached\n");
    for (const flag of ["-O1", "--no-cache", "--env=A=B"]) expect((await start(flag)).stdout).toBe("hello\n");
    writeFileSync(join(cwd, "in.wat"), HELLO.replace("hello", "howdy"));
    expect((await start()).stdout).toBe("howdy\n");
    expect(readdirSync(directory)).toHaveLength(4);
    expect(statSync(directory).mode & 0o777).toBe(0o700);
  });

  test("drops the entries that ran longest ago, and no file of another's", async () => {
    const { directory, start } = setUp();
    await start();
    const names = Array.from({ length: 300 }, (_, i) => `${i}`.padStart(64, "0"));
    for (const [time, name] of ["notes.txt", ...names].entries()) {
      writeFileSync(join(directory, name), "");
      utimesSync(join(directory, name), time, time);
    }
    await start("-O0");
    const kept = readdirSync(directory);
    expect([kept.length, kept.includes("notes.txt"), kept.includes(names[0]), kept.includes(names[299])]).toEqual([
      257,
      true,
      false,
      true,
    ]);
  });

  test("is done without if it cannot be made", async () => {
    const { directory, start } = setUp();
    writeFileSync(directory, "a file");
    expect((await start()).stdout).toBe("hello\n");
  });
});

test("a guest that opens files and fails without a directory is told of --dir", async () => {
  const module = `(module
    (import "wasi_snapshot_preview1" "path_open" (func (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 1) (func (export "_start") (call $exit (i32.const 4))))`;
  for (const _ of ["built", "cached"])
    expect(await gyre(["run", "-"], { input: module })).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/no directory.*--dir/),
    });
  expect((await gyre(["run", "--dir", ".", "-"], { input: module })).stderr).toBe("");
  expect((await gyre(["build", "-", "-o", "/dev/null"], { input: module })).stderr).toMatch(
    /can open no file without --dir/,
  );
});
