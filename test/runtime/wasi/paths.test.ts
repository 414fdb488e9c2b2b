import { describe, expect, it } from "vitest";
import { TARGETS } from "../../support";
import { hasCompiler, hasTracer, PASSED, Program, shell, waysOn, withFailing } from "./sandbox";

describe.skipIf(!hasCompiler).for(TARGETS)("paths on %s", (target) => {
  const program = new Program("paths", target);

  describe.for(waysOn(target))("$way", ({ way, through }) => {
    program.testCases(through);

    it("resolving a path leaves no descriptor open", async () => {
      const limited = [...shell('ulimit -n 16 && exec "$@"'), ...through];
      expect(await program.run(["resolve many paths"], { through: limited })).toMatchObject(PASSED);
    });

    if (way !== "with openat2") return;
    it.runIf(hasTracer)("the kernel does the work", async () => {
      const { stderr } = await program.run(["resolve many paths"], { through: ["strace", "-e", "trace=openat2"] });
      expect(stderr).toMatch(/RESOLVE_BENEATH}, \d+\) = -1 EXDEV/);
    });
  });

  it.runIf(hasTracer)("a container that refuses openat2 with EPERM counts as without", async () => {
    const through = withFailing("openat2", "error=EPERM");
    expect(await program.run(["resolve many paths"], { through })).toMatchObject(PASSED);
  });
});
