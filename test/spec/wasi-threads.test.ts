// The official tests of wasi-threads. Each is a command that must exit with the status in the file beside it, or with 0.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  ALL_TARGETS,
  importBuilt,
  launcherFor,
  requireSuite,
  temporaryFile,
  WASI_THREADS,
  WINDOWS,
  watToWasm,
} from "../support";

const suite = requireSuite(WASI_THREADS);
const names = suite ? readdirSync(suite).filter((name) => name.endsWith(".wat")) : [];

describe.skipIf(!suite).each(ALL_TARGETS)("on %s", (target) => {
  test("there are fourteen", () => expect(names).toHaveLength(14));

  test.for(names)("%s", async (name) => {
    const expectation = join(suite, name.replace(/wat$/, "json"));
    const expected = existsSync(expectation) ? JSON.parse(readFileSync(expectation, "utf8")).exit_code : 0;
    const { compile } = await importBuilt();
    const path = temporaryFile(
      target === WINDOWS ? "program.exe" : "program",
      await compile(await watToWasm(readFileSync(join(suite, name), "utf8")), { target }),
    );
    chmodSync(path, 0o755);
    const [command, ...args] = [...launcherFor(target), path];
    // Some count on a read of the standard input to block.
    const child = spawn(command, args, { stdio: ["pipe", "ignore", "inherit"], timeout: 60_000 });
    expect(await once(child, "exit")).toEqual([expected, null]);
  });
});
