// Read-only grants, and a link that is swapped while a path is resolved.

import { describe, expect, it } from "vitest";
import { run, TARGETS } from "../../support";
import { describeOutside, hasCompiler, PASSED, Program, sandbox, waysOn, whileSwapping } from "./sandbox";

describe.skipIf(!hasCompiler).for(TARGETS)("on %s", (target) => {
  const program = new Program("confinement", target);
  const ways = waysOn(target);

  it.for(ways)("a read-only grant refuses each kind of write, $way", async ({ through }) => {
    const flags = ["--read-only-dir", "box::/", "--dir", "outside"];
    const cwd = sandbox();
    const describeBox = () => run("find", ["box", "-printf", "%p %s %n %C@\n"], { cwd }).stdout;
    const before = describeBox();
    expect(await program.run(["try each kind of write"], { cwd, flags, through })).toMatchObject(PASSED);
    expect(describeBox()).toBe(before);
  });

  it.for(ways)("a link that is swapped in does not lead out, $way", async ({ through }) => {
    const cwd = sandbox();
    const before = describeOutside(cwd);
    await program.executable();
    const result = await whileSwapping(cwd, () => program.run(["open a path that keeps changing"], { cwd, through }));
    expect(result).toMatchObject(PASSED);
    expect(describeOutside(cwd)).toEqual(before);
  });
});
