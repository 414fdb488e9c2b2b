import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { expectToPass } from "../../codegen/configurations";

test("calls through a table that others can reach stay indirect", () =>
  expectToPass(readFileSync(join(import.meta.dirname, "private-tables.wast"), "utf8"), "--library"));
