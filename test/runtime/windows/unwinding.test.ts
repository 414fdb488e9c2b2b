// What RtlVirtualUnwind makes of `.pdata` and `.xdata`, from every instruction: see stepping.h.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { buildExecutable, requireTool, run, runOn, temporaryDirectory, WINDOWS } from "../../support";
import { libgyreFor } from "../../support/libgyre";
import { HAS_MINGW } from "../library/toolchain";
import { linkHost, writeDll } from "./toolchain";

const FRAMES = readFileSync(fromRoot("test/link/debugging/frames.wat"), "utf8").replace("RESULTS", "i64 ".repeat(600));
const LIBRARY = FRAMES.replace(
  /\)\s*$/,
  `(type $pair (struct (field i64) (field anyref)))
  (global $last (mut anyref) (ref.null any))
  (func $allocates (export "allocates") (global.set $last (struct.new $pair (call $leaf (i64.const 1)) (global.get $last))))
  (func $traps (export "traps") (drop (call $leaf (i64.load (i32.wrap_i64 (call $leaf (i64.const -1)))))))
  (func $recurses (export "recurses") (call $recurses) (drop (call $leaf (i64.const 0)))))`,
);
/** No function of it returns from another, so only those that pass stack arguments are anchored. */
const WITHOUT_TAIL_CALLS = FRAMES.replaceAll("return_call", "call");
const EVERY_SHAPE = ["leaf", "saves", "wrapped", "many", "grows", "shrinks", "large", "throws", "catches", "outer"];

/** Gives the names of the functions that each verdict was given in. */
function step(program: string, subject: string): Record<string, string[]> {
  const { status, stdout, stderr } = runOn(WINDOWS, program, [], { cwd: join(program, ".."), timeout: 300_000 });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const base = Number(/ImageBase: (\w+)/.exec(run("llvm-readobj", ["-h", subject]).stdout)[1]);
  const symbols = [...run("llvm-nm", ["-n", subject]).stdout.matchAll(/^(\w+) [tT] (.*)$/gm)];
  const verdicts = { right: new Set<string>(), leaves: new Set<string>(), wrong: new Set<string>() };
  for (const line of new Set(stdout.trim().split(/\r?\n/))) {
    const [offset, verdict] = line.split(" ");
    const address = base + Number.parseInt(offset, 16);
    const [, start, name] = symbols.findLast(([, start]) => Number.parseInt(start, 16) <= address) ?? [
      0,
      "0",
      "the JIT's",
    ];
    verdicts[verdict].add(
      verdict === "wrong" ? `${name}+${(address - Number.parseInt(start, 16)).toString(16)}` : name,
    );
  }
  return Object.fromEntries(Object.entries(verdicts).map(([verdict, names]) => [verdict, [...names].sort()]));
}

describe.skipIf(!HAS_MINGW || !requireTool("llvm-nm"))("unwinding is right at every instruction", () => {
  test.each([0, 2])("of a DLL at level %i", async (optimizationLevel) => {
    const directory = temporaryDirectory();
    const options = { prefix: "guest", optimizationLevel, disable: ["inlining"], gcStress: true };
    const dll = await writeDll(directory, LIBRARY, options);
    expect(step(linkHost(directory, "step-library.c", [dll]), dll)).toEqual({
      right: expect.arrayContaining([
        ...EVERY_SHAPE,
        "traps",
        "recurses",
        "gyre_stub_collect",
        "gyre_from_c_store_create",
      ]),
      leaves: ["gyre_stub_leave", "gyre_stub_resume"],
      wrong: [],
    });
  });

  test.each([
    ["with", FRAMES],
    ["without", WITHOUT_TAIL_CALLS],
  ])("of an executable %s tail calls", async (_, module) => {
    const directory = temporaryDirectory();
    const executable = join(directory, "guest.exe");
    cpSync(await buildExecutable(module, ["--target", WINDOWS, "--disable", "inlining"]), executable);
    expect(step(linkHost(directory, "step-executable.c"), executable)).toEqual({
      right: expect.arrayContaining([...EVERY_SHAPE, "gyre_stub_start"]),
      leaves: ["gyre_stub_resume"],
      wrong: [],
    });
  });

  test("of a JIT's code", async () => {
    const directory = temporaryDirectory();
    cpSync(await libgyreFor(WINDOWS), directory, { recursive: true });
    const dll = join(directory, "gyre.dll");
    const { right, wrong } = step(linkHost(directory, "step-jit.c", [dll]), dll);
    expect({ right, wrong }).toEqual({ right: expect.arrayContaining(["the JIT's"]), wrong: [] });
  });
});
