import { cpSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { binaryModule, commandLinePath, ILL_TYPED, packageDirectory, run, temporaryDirectory } from "../support";

/** V8 then cannot run the compiler, so a build that succeeds has used Gyre's own code. */
const OWN_CODE_ONLY = "--wasm-max-mem-pages=1";
const ENGINE_ONLY = "--no-addons";

/** Builds the compiler's own WASI command, which is the largest module at hand. */
async function build(nodeFlag: string, flags: string[] = [], limit = "") {
  const cwd = temporaryDirectory();
  const input = join(await packageDirectory("release"), "gyre-cli.core.wasm");
  const command = [process.execPath, nodeFlag, await commandLinePath("release"), "build", input, "-q", "-o", "out"];
  const result = run("sh", ["-c", `${limit} exec "$@"`, "sh", ...command, ...flags], { cwd });
  expect(result).toMatchObject({ status: 0, stderr: "" });
  return readFileSync(join(cwd, "out"));
}

describe.runIf(process.platform === "linux")("the command line's own native code", () => {
  test.for(["x64", "arm64"])("writes what V8's does for %s, on one thread and on two", async (target) => {
    const expected = await build(ENGINE_ONLY, ["--target", target]);
    for (const jobs of ["1", "2"]) {
      expect((await build(OWN_CODE_ONLY, ["--target", target, "--jobs", jobs])).equals(expected)).toBe(true);
    }
  });

  test.for([
    ["", [ENGINE_ONLY]],
    ["ulimit -d 2000000 &&", []],
  ])("gives way to V8 with %j %j", async ([limit, flags]) => {
    const cwd = temporaryDirectory({ "in.wasm": binaryModule() });
    const command = [process.execPath, OWN_CODE_ONLY, ...flags, await commandLinePath("release"), "check", "in.wasm"];
    const result = run("sh", ["-c", `${limit} exec "$@"`, "sh", ...command], { cwd });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/memory/) });
  });

  test("refuses a module in the same words", async () => {
    const [cli, cwd] = [await commandLinePath("release"), temporaryDirectory({ "in.wat": ILL_TYPED })];
    const [own, engine] = [[], [ENGINE_ONLY]].map((flags) =>
      run(process.execPath, [...flags, cli, "check", "in.wat"], { cwd }),
    );
    expect(own).toMatchObject({ status: 1, stderr: engine.stderr });
    expect(own.stderr).toContain("broken");
  });

  test("leaves the room to the compiler under ulimit -v", async () => {
    expect((await build("--disable-wasm-trap-handler", [], "ulimit -v 3000000 &&")).length).toBeGreaterThan(0);
  });

  test("is not run if it has been cut short", async () => {
    const cwd = temporaryDirectory({ "in.wat": "(module)" });
    cpSync(await packageDirectory("release"), join(cwd, "gyre"), { recursive: true });
    truncateSync(join(cwd, `gyre/self-compiled/${process.arch}.raw`), 4096);
    const result = run(process.execPath, ["gyre/cli/gyre.js", "check", "in.wat"], { cwd });
    expect(result).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^gyre: .*\.raw is damaged; install Gyre again\n$/),
    });
  });
});
