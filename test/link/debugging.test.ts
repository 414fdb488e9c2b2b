// What gdb and perf make of symbols and `.eh_frame`.

import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import {
  buildExecutable,
  gyre,
  HOST,
  packageDirectory,
  requireTool,
  run,
  TARGETS,
  temporaryDirectory,
} from "../support";
import { runGdb } from "./debugging/gdb";

const SOURCES = fromRoot("test/link/debugging");
const FRAMES = readFileSync(join(SOURCES, "frames.wat"), "utf8").replace("RESULTS", "i64 ".repeat(600));
const NO_INLINING = ["--disable", "inlining"];
const TRIPLES = { x64: "x86_64-linux-gnu", arm64: "aarch64-linux-gnu" };

/** A C program with the module as an object or a shared library. */
async function buildHost(target: string, kind: string): Promise<string> {
  const cwd = temporaryDirectory();
  const library = join(cwd, `guest.${kind === "obj" ? "o" : "so"}`);
  const flags = ["--emit", kind, "--target", target, ...NO_INLINING];
  expect(await gyre(["build", "-", "-o", library, ...flags], { input: FRAMES })).toMatchObject({ status: 0 });
  const linking = kind === "obj" ? ["-static"] : [];
  const args = ["-O1", "-I.", join(SOURCES, "host.c"), library, "-o", "host", ...linking];
  expect(run(`${TRIPLES[target]}-gcc`, args, { cwd })).toMatchObject({ status: 0, stderr: "" });
  return join(cwd, "host");
}

async function debug(target: string, program: string, breakpoint: string, command: string): Promise<string> {
  const { stdout, stderr } = await runGdb(target, program, [breakpoint], [command]);
  return stdout.split("\n").slice(-20).join("\n") + stderr;
}

function framesIn(report: string): string {
  return [...report.matchAll(/^#\d+ +(?:0x\w+ in )?(\S+)/gm)].map(([, name]) => name).join(" ");
}

describe.skipIf(!requireTool("gdb-multiarch")).each(TARGETS)("gdb on %s", (target) => {
  const step = `source ${join(SOURCES, "step.py")}`;
  const everyFunction =
    /right throughout: .*catches .*grows .*gyre_stub_resume .*large .*leaf .*many .*outer .*saves .*shrinks .*wrapped/;
  const hasCompiler = requireTool(`${TRIPLES[target]}-gcc`);

  test("unwinds an executable rightly from every instruction", async () => {
    const program = await buildExecutable(FRAMES, ["--target", target, ...NO_INLINING]);
    expect(await debug(target, program, "*outer", step)).toMatch(everyFunction);
  });

  test("follows an executable's guest back to the start of the process", async () => {
    const program = await buildExecutable(FRAMES, ["--target", target, ...NO_INLINING]);
    const frames = framesIn(await debug(target, program, "leaf", "backtrace"));
    expect(frames).toMatch(/^leaf saves wrapped outer [\w ]*gyre_stub_start$/);
  });

  test.skipIf(!hasCompiler)("unwinds an object rightly from every instruction", async () => {
    expect(await debug(target, await buildHost(target, "obj"), "*guest_call__start", step)).toMatch(everyFunction);
  });

  test.skipIf(!hasCompiler || target !== HOST)("follows a callback through a shared library to main", async () => {
    const frames = framesIn(await debug(target, await buildHost(target, "so"), "callback", "backtrace"));
    expect(frames).toMatch(/^callback [\w ]*saves wrapped outer .* main$/);
  });
});

// Not demanded even in CI: many machines lack perf, or let nobody record.
const canRecord = spawnSync("perf", ["record", "-e", "cpu-clock", "-o", "/dev/null", "true"]).status === 0;

describe.skipIf(!canRecord)("perf", () => {
  const SPIN = `(module (func $spin (export "_start") (local i32)
    (loop (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 400000000))))))`;

  function profile(command: string[]): string {
    const data = join(temporaryDirectory(), "perf.data");
    expect(run("perf", ["record", "--no-buildid-cache", "-e", "cpu-clock", "-o", data, ...command]).status).toBe(0);
    return run("perf", ["report", "-i", data, "--stdio", "--sort", "symbol"]).stdout;
  }

  test("names an executable's functions", async () => {
    expect(profile([await buildExecutable(SPIN)])).toMatch(/\[\.\] spin\b/);
  });

  test("names the functions that Node has loaded", async () => {
    const script = `const { instantiate } = await import(${JSON.stringify(join(await packageDirectory(), "native/index.js"))});
      (await instantiate(${JSON.stringify(SPIN)}, {}, { perfMap: true })).instance.exports._start();
      (await import("node:fs")).writeFileSync(process.argv[1], "/tmp/perf-" + process.pid + ".map");`;
    const record = join(temporaryDirectory(), "map");
    const report = profile([process.execPath, "--input-type=module", "-e", script, record]);
    rmSync(readFileSync(record, "utf8"));
    expect(report).toMatch(/\[\.\] spin\b/);
  });
});
