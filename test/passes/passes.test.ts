// File tests: text in, text out. A case is a `.wat` module or a `.graph` in the text form, anywhere below this
// directory, and its output is the `.out` file beside it. `npm run bless` rewrites the outputs.
//
//   ;; after: dead-code     the stages to print after, from `stages.entry.ts`
//   ;; target: x64          optional, as are `level: 2` and `world: closed`

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { graphAfter, moduleAfter } from "./stages";

const CASE = /\.(wat|graph)$/;
const DIRECTIVE = /^;; (after|target|level|world): (.+)$/gm;

const cases = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).filter((name) => CASE.test(name));

test.each(cases.sort())("%s", async (name) => {
  const path = join(import.meta.dirname, name);
  const source = readFileSync(path, "utf8");
  const { after, ...settings } = Object.fromEntries([...source.matchAll(DIRECTIVE)].map((match) => match.slice(1)));
  expect(after, 'a line ";; after: STAGE"').toBeDefined();
  const print = name.endsWith(".wat") ? moduleAfter : graphAfter;
  const sections = [];
  for (const stage of after.split(" ")) sections.push(`;; after ${stage}\n\n${await print(stage, source, settings)}`);
  await expect(sections.join("\n")).toMatchFileSnapshot(path.replace(CASE, ".out"));
});
