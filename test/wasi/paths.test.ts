import { describe, expect, it } from "vitest";
import { requireTool } from "../support";
import { hasCompiler, PASSED, Program, withFailing } from "./sandbox";

describe.skipIf(!hasCompiler)("paths", () => {
  const program = new Program("paths");

  function testPaths(through: string[]) {
    program.testCases(through);
    it("resolving a path leaves no descriptor open", async () => {
      const limited = ["sh", "-c", 'ulimit -n 16 && exec "$@"', "sh", ...through];
      expect(await program.run(["resolve many paths"], { through: limited })).toMatchObject(PASSED);
    });
  }

  describe("with openat2", () => testPaths([]));
  describe.skipIf(!requireTool("strace"))("without openat2", () => {
    testPaths(withFailing("openat2", "error=ENOSYS"));
    it("a container that refuses openat2 with EPERM counts as without", async () => {
      const through = withFailing("openat2", "error=EPERM");
      expect(await program.run(["resolve many paths"], { through })).toMatchObject(PASSED);
    });
  });
});
