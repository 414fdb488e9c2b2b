// Closed pipes and streams, a full disk, interrupted calls, and the limits of `ulimit`.

import { describe, expect, it } from "vitest";
import { TARGETS } from "../../support";
import { hasCompiler, hasTracer, PASSED, Program, shell, waysOn, withFailing } from "./sandbox";

/** All but those that an emulator needs to start. */
const INTERRUPTIBLE = [
  "readv,writev,preadv,pwritev,ftruncate,fallocate,fsync,fdatasync,utimensat,getdents64,getrandom,ppoll",
  "mkdirat,symlinkat,linkat,renameat,unlinkat",
].join();

describe.skipIf(!hasCompiler).for(TARGETS)("on %s", (target) => {
  const program = new Program("adversity", target);

  describe.for(waysOn(target))("$way", ({ through }) => {
    const runIn = (command: string, scene: string) =>
      program.run([scene], { through: [...shell(command), ...through] });

    it.for([
      [
        "a closed pipe gives EPIPE if its signal is ignored",
        'trap "" PIPE && "$@" | head -n 1',
        "write until it fails",
      ],
      ["a full disk gives ENOSPC", '"$@" > /dev/full', "write to a full disk"],
      ["ulimit -f gives EFBIG", 'ulimit -f 1 && "$@"', "write past the limit on a file's size"],
      ["ulimit -n gives EMFILE", 'ulimit -n 32 && "$@"', "open files until it fails"],
      ["ulimit -s binds no guest", 'ulimit -s 64 && QEMU_STACK_SIZE=64K "$@"', "open a file from deep in calls"],
    ])("%s", async ([, command, scene]) => {
      expect(await runIn(command, scene)).toMatchObject(PASSED);
    });

    it("a closed pipe ends the process by SIGPIPE", async () => {
      expect(await runIn('"$@" | head -n 1', "write until it fails")).toMatchObject({ status: 141, stderr: "" });
    });

    it("a standard stream that is a file has its type and size, and seeks", async () => {
      const command = '"$@" <box/file >box/log && "$@" <box/file >>box/log && cat box/log';
      expect(await runIn(command, "seek in the streams")).toMatchObject({ ...PASSED, stdout: "aXcabcX" });
    });

    it("a pipe does not seek", async () => {
      expect(await runIn(': | "$@"', "fail to seek in the input")).toMatchObject(PASSED);
    });

    it("closed standard streams stand for nothing, and no file takes their place", async () => {
      const closing = shell('exec "$@" <&- >&- 2>&-');
      const result = await program.run(["use the streams beside an open file"], { through: [...through, ...closing] });
      expect(result).toMatchObject({ ...PASSED, stdout: "" });
    });

    it("a small ulimit -v is named", async () => {
      const result = await runIn('ulimit -v 1000000 && "$@"', "copy the input");
      expect(result).toMatchObject({ status: 71, stderr: expect.stringContaining("raise the limit with `ulimit -v`") });
    });
  });

  it.runIf(hasTracer).for(["EINTR:when=1+2", "ENOSYS"])("no call is interrupted; openat2 gives %s", async (error) => {
    const tracer = withFailing(`${INTERRUPTIBLE},openat2`, "error=EINTR:when=1+2");
    const through = [...tracer, "-e", `inject=openat2:error=${error}`];
    expect(await program.run(["make each call that may be interrupted"], { through })).toMatchObject(PASSED);
  });

  it.runIf(hasTracer).for(["EINTR", "EAGAIN"])("a blocking transfer goes on after %s", async (error) => {
    const input = "text\n".repeat(4000);
    const through = withFailing("readv,writev", `error=${error}:when=1+2`);
    expect(await program.run(["copy the input"], { through, input })).toMatchObject({ ...PASSED, stdout: input });
  });
});
