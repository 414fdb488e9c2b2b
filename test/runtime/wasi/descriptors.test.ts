import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HOST, requireTool, TARGETS, temporaryDirectory } from "../../support";
import { hasCompiler, PASSED, Program, sandbox, shell, waysOn } from "./sandbox";

describe.skipIf(!hasCompiler).for(TARGETS)("descriptors on %s", (target) => {
  const program = new Program("descriptors", target);
  describe.for(waysOn(target))("$way", ({ through }) => program.testCases(through));

  it("inherited descriptors are out of reach", async () => {
    const through = shell('"$@" 4<outside 5<outside/secret');
    expect(await program.run(["use descriptors that were not granted"], { through })).toMatchObject(PASSED);
  });

  if (target === HOST) testSurroundings(program);
});

function testSurroundings(program: Program) {
  it("pipes, files, directories and /dev/null are no terminals", async () => {
    const { stdout } = await program.run(["tell terminals"], { through: shell('"$@" </dev/null | cat') });
    expect(stdout).toBe("0 0 0 0\n");
    const device = await program.run(["tell whether the file is a terminal", "/dev/null"], {
      flags: ["--dir", "/dev"],
    });
    expect(device.stdout).toBe("2 0\n");
  });

  it.skipIf(!requireTool("script"))("a terminal is one", async () => {
    const through = shell('script -qec "$(printf "%q " "$@")" /dev/null');
    expect((await program.run(["tell terminals"], { through })).stdout).toBe("1 1 0 0\r\n");
  });

  it.for([
    [".", "file"],
    [".", "./dir/../file"],
    ["/", "file"],
    ["/", "/file"],
  ])("a directory granted as %s serves the path %s", async ([name, path]) => {
    const { stdout } = await program.run(["print the file", path], { flags: ["--dir", `box::${name}`] });
    expect(stdout).toBe("hello\n");
  });

  it("with no grant there is no working directory", async () => {
    const { stdout } = await program.run(["print the file", "file"], { flags: [], cwd: join(sandbox(), "box") });
    expect(stdout).toBe("cannot open\n");
  });

  it("a granted directory that is missing at launch is named", async () => {
    const { status, stderr } = await program.run(["print the file", "file"], { cwd: temporaryDirectory() });
    expect(status).toBe(71);
    expect(stderr).toContain('the directory "box", granted with --dir, does not exist');
  });

  it("the name of a missing directory cannot drive the terminal", async () => {
    const flags = ["--dir", "a\u001b[2J\n\u009bé"];
    const { stderr } = await program.run(["print the file"], { flags, cwd: temporaryDirectory() });
    expect(stderr).toContain('the directory "a\\1b[2J\\0a\\9bé"');
  });

  it.for([
    ["ln -s box box", 1, "is behind symbolic links that go round in a circle"],
    ["mkdir box && ulimit -n 32", 40, "is one open file too many; raise the limit with `ulimit -n`"],
  ] as const)("after %s, the grant's flag and the cause are named", async ([setUp, count, cause]) => {
    const flags = Array.from({ length: count }, (_, i) => `--read-only-dir=box::/${i}`);
    const through = shell(`${setUp} && "$@"`);
    const { status, stderr } = await program.run(["print the file"], { flags, through, cwd: temporaryDirectory() });
    expect(status).toBe(71);
    expect(stderr).toContain(`the directory "box", granted with --read-only-dir, ${cause}`);
  });
}
