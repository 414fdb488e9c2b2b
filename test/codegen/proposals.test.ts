// Threads, wide arithmetic and custom page sizes, where the proposals' own tests do not reach.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { ALL_TARGETS } from "../support";
import { expectToPass, SCRIPT_CONFIGURATIONS } from "./configurations";
import { races } from "./generated/races";

const FOLDER = join(import.meta.dirname, "proposals");
const WRITTEN = Object.fromEntries(readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name), "utf8")]));

test.each([...SCRIPT_CONFIGURATIONS, ...ALL_TARGETS.map((target) => `--target ${target} --closed-world`)])(
  "the scripts hold with %s",
  (configuration) => expectToPass({ ...WRITTEN, "races.wast": races() }, configuration),
);
