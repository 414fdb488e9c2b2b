import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { expectToPass } from "../../codegen/configurations";
import { ALL_TARGETS } from "../../support";

const SCRIPT = readFileSync(join(import.meta.dirname, "allocating-start.wast"), "utf8");

describe.each(ALL_TARGETS)("on %s", (target) => {
  test.each(["--library", "--library --gc-stress"])(
    "a start function's objects outlast collections, with %s",
    (flags) => expectToPass(SCRIPT, `--target ${target} ${flags}`),
  );
});
