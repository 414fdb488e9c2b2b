import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { expectToPass } from "../../codegen/configurations";
import { ALL_TARGETS } from "../../support";

const SCRIPT = readFileSync(join(import.meta.dirname, "growth-by-others.wast"), "utf8");

test.each(ALL_TARGETS)("checks of bounds follow a memory that another instance grows, on %s", (target) =>
  expectToPass(SCRIPT, `--target ${target} --library`),
);
