// What an executable counts, how its file stands up to accidents, and what a build makes of it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { threaded } from "../runtime/threads/programs";
import { ALL_TARGETS, buildExecutable, gyre, importBuilt, run, runOn, temporaryDirectory, watToWasm } from "../support";
import { countsOf, headerOf, recordOf, target } from "../support/profiles";

const BULK = "(global.set $sum (i32.rotl (global.get $sum) (i32.const 3)))".repeat(20);
const program = (ending = "") => `(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1) (global $sum (mut i32) (i32.const 1)) (table funcref (elem $rare $usual))
  (func $unused (export "unused") ${BULK})
  (func $rare (global.set $sum (i32.const 7)))
  (func $usual ${BULK})
  (func $main (export "_start") (local $i i32)
    (loop
      (call_indirect (i32.ne (i32.rem_u (local.get $i) (i32.const 10)) (i32.const 0)))
      (block (block (block (br_table 0 1 2 (local.get $i))) (call $rare)) (call $rare))
      (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1000))))
    ${ending}))`;
// biome-ignore format: a row for each kind
const COUNTS = [
  103n, 900n, 1n, // entries
  1000n, // the loop
  1000n, target(1, 900), target(0, 100), // call_indirect
  1n, 1n, 998n, // br_table
  1n, 2n, // calls
  1n, 999n, // br_if
];
const module = await watToWasm(program());
const { compile } = await importBuilt();

async function counting(source: string | Uint8Array, flags: string[] = []) {
  const path = join(temporaryDirectory(), "app.profile");
  const executable = await buildExecutable(source, ["--profile-generate", path, ...flags]);
  return { path, executable, read: () => readFileSync(path, "utf8") };
}

async function trained(source: string | Uint8Array = module, flags: string[] = []) {
  const { executable, read, path } = await counting(source, flags);
  return { ...run(executable), record: read(), path };
}

const guidedBy = async (profile: string, options = {}) =>
  Buffer.from(await compile(module, { profileUse: Buffer.from(profile, "latin1"), ...options }));

describe.for(ALL_TARGETS)("on %s", (platform) => {
  it("each run appends its exact counts, and a foreign file is left alone", async () => {
    const { executable, read, path } = await counting(module, ["--target", platform]);
    for (let i = 0; i < 2; i++) expect(runOn(platform, executable)).toMatchObject({ status: 0, stderr: "" });
    const counts = countsOf(read().split("\n")[0]);
    expect([...counts.values()]).toEqual(COUNTS);
    expect(read()).toBe(recordOf(headerOf(read()), counts).repeat(2));
    await expect(guidedBy(read())).resolves.toBeDefined();

    writeFileSync(path, "gyre's notes");
    expect(runOn(platform, executable)).toMatchObject({
      status: 71,
      stderr: expect.stringContaining("is no profile of"),
    });
    expect(read()).toBe("gyre's notes");
  });

  it("the counts are written after a timeout", async () => {
    const { executable, read } = await counting(program("(loop (br 0))"), ["--target", platform, "--timeout", "300ms"]);
    expect(runOn(platform, executable).status).toBe(134);
    expect([...countsOf(read()).values()]).toEqual([...COUNTS, expect.any(BigInt)]);
  });

  it("a timeout spares the time that it takes to write the counts of a large module", async () => {
    const padding = `(func ${"(drop (v128.const i64x2 0 0))".repeat(20_000)})`.repeat(40);
    const flags = ["--target", platform, "--timeout", "30ms", "--jobs", "2"];
    const { executable, read } = await counting(
      program("(loop (br 0))").replace("(func $rare", `${padding}(func $rare`),
      flags,
    );
    expect(runOn(platform, executable)).toMatchObject({ status: 134, stderr: expect.stringContaining("interrupted") });
    expect(read()).toMatch(/^gyre-profile .*=\w+\n$/);
  });
});

it.for([
  ["(call $exit (i32.const 3))", 3, [1n]],
  ["unreachable", 134, []],
] as const)("the counts are written after %s, and are the same at -O0", async ([ending, expected, more]) => {
  const { status, record } = await trained(program(ending), ["-O0"]);
  expect([status, ...countsOf(record).values()]).toEqual([expected, ...COUNTS, ...more]);
});

it("threads share their counters, and any of them may end the process", async () => {
  const thread = `(loop (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 4321))))
    (call $proc_exit (i32.const 5))`;
  const { status, record } = await trained(
    threaded({ thread, main: "(call $fork (i32.const 0)) (call $join (i32.const 1))" }),
  );
  expect([status, ...countsOf(record).values()]).toEqual(expect.arrayContaining([5, 4321n]));
});

it("runs at the same time each leave a whole record, and one that finds no room harms none", async () => {
  const { executable, read, path } = await counting(module);
  run("bash", ["-c", 'for i in {1..40}; do "$0" & done; wait', executable]);
  const record = `${read().split("\n")[0]}\n`;
  expect(read()).toBe(record.repeat(40));

  const fitting = Math.floor(1024 / record.length);
  writeFileSync(path, record.repeat(fitting));
  const limited = run("bash", ["-c", 'ulimit -f 1; "$0"', executable]);
  expect(limited).toMatchObject({ status: 0, stderr: expect.stringContaining("cannot add this run's counts") });
  run(executable);
  expect(read().length).toBe(1024 + record.length);
  expect((await guidedBy(read())).equals(await guidedBy(record.repeat(fitting + 1)))).toBe(true);
});

it("an executable that cannot open its profile does not start", async () => {
  const executable = await buildExecutable(module, ["--profile-generate", join(temporaryDirectory(), "missing/x")]);
  expect(run(executable)).toMatchObject({ status: 71, stderr: expect.stringContaining("cannot open the profile") });
});

it("a record may be cut short anywhere, but any changed byte is an error", async () => {
  const { record } = await trained();
  const expected = await guidedBy(record);
  for (let at = 1; at < record.length; at += 7)
    expect((await guidedBy(record.slice(0, at) + record)).equals(expected)).toBe(true);
  for (let at = 0; at < record.length; at++) {
    const damaged = record.slice(0, at) + String.fromCharCode(record.charCodeAt(at) ^ 1) + record.slice(at + 1);
    await expect(guidedBy(record + damaged + record)).rejects.toThrow("the profile is damaged");
  }
  const header = headerOf(record);
  for (const [profile, problem] of [
    ["", "holds no finished run"],
    [record.slice(0, -1), "holds no finished run"],
    ["\0asm", "is none"],
    [record.replace(" 1 ", " 2 "), "another version"],
    [(await trained(program("nop"))).record, "another module"],
    [
      record + (await trained(program("nop"))).record,
      `another module's run in the line that starts at byte ${record.length}`,
    ],
    [recordOf(header, new Map([[module.length, 1n]])), "damaged"],
  ])
    await expect(guidedBy(profile)).rejects.toThrow(problem);
  await expect(guidedBy(record, { profileGenerate: "x" })).rejects.toThrow("not both");
  await expect(compile(module, { profileGenerate: "x", emit: "so" })).rejects.toThrow("only an executable");
});

it("a build inlines the usual target behind a test, and puts hot functions first, in a library too", async () => {
  const { path, record } = await trained();
  const out = join(temporaryDirectory(), "out");
  const dump = async (...flags: string[]) => {
    const words = ["build", "-", "-q", "-o", out, "--dump-func", "main", "--dump-after", "dead-code", ...flags];
    const { stdout, stderr } = await gyre(words, { input: module });
    return stdout + stderr;
  };
  expect(await dump()).not.toMatch(/rotate|odds/);
  expect(await dump("--profile-use", path)).toMatch(/heat hot.*branch \[odds 19\].*rotate.*call_indirect/s);
  const listing = (await guidedBy(record, { emit: "asm" })).toString();
  expect(listing).toMatch(/^\S*usual\S*:.*^\S*unused\S*:/ms);
});

it("a backtrace names an inlined function that the profile has moved", async () => {
  const source = `(module (func $unused (export "unused")) (func $inner (export "inner") unreachable)
    (func $main (export "_start") (local $i i32)
      (loop (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1000))))
      (call $inner)))`;
  const { path, stderr } = await trained(source);
  expect(stderr).toMatch(/<inner>.*<main>/s);
  expect(run(await buildExecutable(source, ["--profile-use", path]))).toMatchObject({ status: 134, stderr });
});

it("run builds anew when the profile changes, and threads make the same bytes", async () => {
  const cwd = temporaryDirectory({ "in.wasm": module });
  const options = { cwd, env: { ...process.env, XDG_CACHE_HOME: cwd } };
  expect((await gyre(["run", "--profile-generate", "p", "in.wasm"], options)).status).toBe(0);
  expect((await gyre(["run", "--profile-use", "p", "in.wasm"], options)).status).toBe(0);
  await gyre(["build", "in.wasm", "--profile-use", "p", "-j2", "--target", "x64", "-o", "out"], options);
  const alone = await guidedBy(readFileSync(join(cwd, "p"), "utf8"), { target: "x64" });
  expect(readFileSync(join(cwd, "out")).equals(alone)).toBe(true);
  expect((await gyre(["build", "in.wasm", "--profile-use", "p", "-o", "p"], options)).stderr).toContain("is the input");
  for (const [profile, output, problem] of [
    ["p", "./p", "is the input"],
    ["new", "new", "need a file each"],
    ["-", "out", "needs a file"],
  ])
    expect((await gyre(["build", "in.wasm", "--profile-generate", profile, "-o", output], options)).stderr).toContain(
      problem,
    );
  writeFileSync(join(cwd, "p"), "");
  expect((await gyre(["run", "--profile-use", "p", "in.wasm"], options)).stderr).toContain("no finished run");
});

it("a program of several modules and a component have profiles too", async () => {
  const cwd = temporaryDirectory({
    "lib.wat": '(module (func (export "twice") (param i32) (result i32) (i32.add (local.get 0) (local.get 0))))',
    "main.wat": `(module (import "lib" "twice" (func $twice (param i32) (result i32)))
      (func (export "f") (result i32) (call $twice (i32.const 21))))`,
    "component.wat": `(component (core module $m (func (export "f") (result i32) (i32.const 42)))
      (core instance $i (instantiate $m)) (func (export "f") (result u32) (canon lift (core func $i "f"))))`,
  });
  for (const [profile, ...words] of [
    ["program", "--preload", "lib=lib.wat", "--invoke", "f", "main.wat"],
    ["component", "--invoke", "f()", "component.wat"],
  ]) {
    for (const flag of ["--profile-generate", "--profile-use"])
      expect(await gyre(["run", "--no-cache", flag, profile, ...words], { cwd })).toMatchObject({
        status: 0,
        stdout: "42\n",
      });
  }
});

it("a component's runs with other arguments share a profile", async () => {
  const cwd = temporaryDirectory({
    "in.wat": `(component (core module $m (func (export "f") (param i32) (result i32) (local.get 0)))
      (core instance $i (instantiate $m)) (func (export "f") (param "x" u32) (result u32) (canon lift (core func $i "f"))))`,
  });
  for (const [flag, number] of [
    ["--profile-generate", 1],
    ["--profile-generate", 70000],
    ["--profile-use", 300],
  ]) {
    const outcome = await gyre(["run", "--no-cache", flag, "p", "--invoke", `f(${number})`, "in.wat"], { cwd });
    expect(outcome).toMatchObject({ status: 0, stdout: `${number}\n` });
  }
});
