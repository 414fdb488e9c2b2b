import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { requireTool, temporaryDirectory } from "../support";
import { hasCompiler, PASSED, Program, sandbox, withFailing } from "./sandbox";

const shell = (command: string) => ["bash", "-o", "pipefail", "-c", command, "bash"];

describe.skipIf(!hasCompiler)("descriptors", () => {
  const program = new Program("descriptors");
  program.testCases();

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

  it("inherited descriptors are out of reach", async () => {
    const through = shell('"$@" 4<outside 5<outside/secret');
    expect(await program.run(["use descriptors that were not granted"], { through })).toMatchObject(PASSED);
  });

  it("a closed standard stream stands for nothing", async () => {
    const result = await program.run(["copy the input"], { through: shell('"$@" <&-') });
    expect(result).toMatchObject({ ...PASSED, stdout: "" });
  });

  it("writing to a closed pipe fails with EPIPE", async () => {
    const result = await program.run(["write until it fails"], { through: shell('"$@" | head -n 1') });
    expect(result).toMatchObject({ ...PASSED, stdout: "y\n" });
  });

  it.skipIf(!requireTool("strace")).for(["EINTR", "EAGAIN"])("a blocking transfer goes on after %s", async (error) => {
    const input = "text\n".repeat(4000);
    const through = withFailing("readv,writev", `error=${error}:when=1+2`);
    expect(await program.run(["copy the input"], { through, input })).toMatchObject({ ...PASSED, stdout: input });
  });
});
