// The other target has its own numbers for system calls, and its own layouts of their records.

import { describe } from "vitest";
import { HOST, TARGETS } from "../support";
import { hasCompiler, Program } from "./sandbox";

describe.skipIf(!hasCompiler).for(["descriptors", "paths", "process"])("%s", (name) => {
  for (const target of TARGETS.filter((target) => target !== HOST)) {
    describe(`on ${target}`, () => new Program(name, target).testCases());
  }
});
