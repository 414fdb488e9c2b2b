import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { ALL_TARGETS, HOST } from "../../support";
import { hasCompiler, PASSED, Program, sandbox } from "./sandbox";

describe.skipIf(!hasCompiler).for(ALL_TARGETS.filter((target) => target !== HOST))("the process on %s", (target) => {
  new Program("process", target).testCases();
});

describe.skipIf(!hasCompiler)("the process", () => {
  const program = new Program("process");
  program.testCases();

  it("standard input can be polled, and read without blocking", async () => {
    // Node's own pipes are sockets, on which the end of input is no hangup.
    const args = ["-c", 'cat | "$0" "read without blocking"', await program.executable()];
    const child = spawn("sh", args, { cwd: sandbox() });
    child.stdout.once("data", () => child.stdin.end("abc"));
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect({ status, stderr }).toEqual(PASSED);
  });

  it("the guest gets the whole argv", async () => {
    const { stdout } = await program.run(["print the arguments", "", "--dir", "é ü"], { argv0: "name" });
    expect(stdout).toBe("[name][print the arguments][][--dir][é ü]");
  });

  it("variables that were not granted are gone from the process", async () => {
    const options = { flags: ["--dir", "/proc/self::/", "--env", "B"], env: { A: "secret", B: "b" } };
    expect(await program.run(["find no secret in /environ"], options)).toMatchObject(PASSED);
  });

  it.for([
    { flags: [], variables: [] },
    { flags: ["--env", "A=fixed", "--env", "B", "--env", "C", "--env", "D="], variables: ["A=fixed", "B=b=2", "D="] },
    { flags: ["--inherit-env", "--env", "A=fixed", "--env", "B"], variables: ["A=fixed", "AB=ab", "B=b=2"] },
  ])("built with $flags, the guest's variables are $variables", async ({ flags, variables }) => {
    const { stdout } = await program.run(["print the environment"], { flags, env: { A: "a", AB: "ab", B: "b=2" } });
    expect(stdout.split("\n").slice(0, -1).sort()).toEqual(variables);
  });
});
