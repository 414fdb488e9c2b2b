// Read-only grants, a link that is swapped while a path is resolved, and a full disk.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HOST, requireTool, TARGETS } from "../support";
import { hasCompiler, PASSED, Program, sandbox, withFailing } from "./sandbox";

const SWAPPER = `const { renameSync } = require("node:fs");
  for (;;) for (const name of ["real", "to-outside"]) { renameSync(name, "swapped"); renameSync("swapped", name); }`;

describe.skipIf(!hasCompiler).for(TARGETS)("on %s", (target) => {
  const program = new Program("confinement", target);
  const ways = [{ way: "as the kernel allows", through: [] }];
  // Under qemu 7.2 there is no openat2 in any case.
  if (target === HOST && requireTool("strace"))
    ways.push({ way: "without openat2", through: withFailing("openat2", "error=ENOSYS") });

  it.for(ways)("a read-only grant refuses each kind of write, $way", async ({ through }) => {
    const flags = ["--read-only-dir", "box::/", "--dir", "outside"];
    expect(await program.run(["try each kind of write"], { flags, through })).toMatchObject(PASSED);
  });

  it.for(ways)("a link that is swapped in does not lead out, $way", async ({ through }) => {
    const cwd = sandbox();
    mkdirSync(join(cwd, "box/real"));
    writeFileSync(join(cwd, "box/real/secret"), "");
    await program.executable();
    const swapper = spawn(process.execPath, ["-e", SWAPPER], { cwd: join(cwd, "box") });
    const result = await program
      .run(["open a path that keeps changing"], { cwd, through })
      .finally(() => swapper.kill());
    await once(swapper, "exit");
    expect(result).toMatchObject(PASSED);
  });

  it("a full disk gives ENOSPC", async () => {
    const through = ["sh", "-c", 'exec "$@" > /dev/full', "sh"];
    expect(await program.run(["write to a full disk"], { through })).toMatchObject(PASSED);
  });
});
