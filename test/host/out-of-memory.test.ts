import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import {
  binaryModule,
  commandLinePath,
  packageDirectory,
  repeated,
  run,
  section,
  temporaryDirectory,
} from "../support";
import { nativeGyre } from "./native-gyre";

/** A million types take hundreds of megabytes. */
const LARGE = binaryModule(section(1, repeated(1_000_000, [0x60, 0, 0])));
const CAP = "--wasm-max-mem-pages=256";
const BUILD = ["build", "in.wasm", "--emit", "so", "-o", "out"];

function expectMessage(
  limit: string,
  command: string[],
  status = 1,
  stderr = /^gyre: (in\.wasm: )?out of memory; .*\n$/,
) {
  const cwd = temporaryDirectory({ "in.wasm": LARGE });
  const result = run("sh", ["-c", `${limit} exec "$@"`, "sh", ...command, ...BUILD], { cwd });
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(stderr) });
  expect(readdirSync(cwd)).toEqual(["in.wasm"]);
}

test.for(["debug", "release"] as const)("the %s build says that its memory cannot grow", async (profile) => {
  expectMessage("", [process.execPath, CAP, "--no-addons", await commandLinePath(profile)]);
});

test("so does the command line's own native code", async () => {
  // A limit at the start would rule that code out. A pipe takes so much only once the compiler is reading it.
  const script = `mkfifo pipe; "$@" build pipe --emit so -o out --jobs 1 & exec 3> pipe; head -c 200000 in.wasm >&3
    used=$(awk '/^VmData/ { print $2 }' /proc/$!/status); prlimit --pid $! --data=$(((used + 48000) * 1024))
    tail -c +200001 in.wasm >&3; exec 3>&-; wait $!`;
  const cwd = temporaryDirectory({ "in.wasm": LARGE });
  const result = run("sh", ["-c", script, "sh", process.execPath, await commandLinePath("release")], { cwd });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^gyre: pipe: out of memory; .*\n$/) });
  expect(readdirSync(cwd)).toEqual(["in.wasm", "pipe"]);
});

test("the command line says that Node cannot give the compiler a memory", async () => {
  expectMessage("ulimit -v 3000000 &&", [process.execPath, await commandLinePath()]);
});

test("native Gyre says so at its start and on the way", async () => {
  const gyre = await nativeGyre();
  expectMessage("ulimit -v 3000000 &&", [gyre], 71, /cannot reserve the address space.*ulimit -v/);
  expectMessage("ulimit -d 100000 &&", [gyre]);
});

test("the library's error has its own kind, and the next call is served", async () => {
  const script = `const { check } = await import("${pathToFileURL(join(await packageDirectory(), "node/index.js"))}");
    for (const source of [process.stdin, "(module)"]) console.log(await check(source).catch((error) => error.kind));`;
  const { stdout } = run(process.execPath, [CAP, "--input-type=module", "--eval", script], { input: LARGE });
  expect(stdout).toBe("out-of-memory\nundefined\n");
});
