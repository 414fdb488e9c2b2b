// File tests: text in, text out. A case is a `.wat` module, a `.graph` in the text form, or a `.tree.ts` that exports a
// unit of trees and writes `//` for `;;`, anywhere below this directory. Its output is the `.out` file beside it, which
// `npm run bless` rewrites.
//
//   ;; after: dead-code     the stages to print after: passes, those of `stages.entry.ts`, or `disassemble`
//   ;; shows: peeling       an optimization that is switched on, and without which the output must differ
//   ;; enable: rotation     others that are on; `level: 2` and `disable: …` work too, and by default only the allocator is
//   ;; target: x64 arm64    optional, as is `world: open`, or `world: library`
//   ;; only: name           the one function to print
//   ;; has: cmov            a regular expression that the output must match, whatever is blessed; `lacks` is its opposite

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { disassemble, requireLlvm } from "../support";
import { graphAfter, moduleAfter, type Settings } from "./stages";

const CASE = /\.(wat|graph|tree\.ts)$/;
const DIRECTIVE = /^(?:;;|\/\/) (after|shows|enable|disable|level|target|world|only|has|lacks): (.+)$/gm;
const TRIPLES = { x64: "x86_64", arm64: "aarch64" };

const cases = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).filter((name) => CASE.test(name));

function listing(bytes: string, target: string): string {
  const code = Uint8Array.from(bytes.trim().split(/\s+/), Number);
  return `${disassemble(TRIPLES[target], code).join("\n")}\n`;
}

async function outputOf(name: string, text: string, { after, only, target: targets, ...settings }) {
  const print = name.endsWith(".graph") ? graphAfter : moduleAfter;
  const source = name.endsWith(".ts") ? (await import(join(import.meta.dirname, name))).unit.encode() : text;
  const sections = [];
  for (const target of targets?.split(" ") ?? ["x64"]) {
    for (const stage of after.split(" ")) {
      let text = await print(stage === "disassemble" ? "encode" : stage, source, { ...settings, target } as Settings);
      if (only) text = text.split(/\n(?=;; function )/).find((part) => part.includes(`: ${only}\n`));
      if (stage === "disassemble") text = text.replace(/^(0x.*\n)+/gm, (bytes) => listing(bytes, target));
      sections.push(`;; after ${stage}${targets ? ` on ${target}` : ""}\n\n${text}`);
    }
  }
  // The runtime's functions are numbered anew whenever it gains one.
  return sections.join("\n").replaceAll(/runtime_function \d+/g, "runtime_function N");
}

test.for(cases.sort())("%s", async (name, { skip }) => {
  const path = join(import.meta.dirname, name);
  const source = readFileSync(path, "utf8");
  const directives = [...source.matchAll(DIRECTIVE)].map((match) => match.slice(1));
  const { shows, enable, ...settings } = Object.fromEntries(directives);
  expect(settings.after, 'a line ";; after: STAGE"').toBeDefined();
  skip(settings.after.includes("disassemble") && !requireLlvm());

  const output = await outputOf(name, source, { ...settings, enable: [shows, enable].join(" ").trim() || undefined });
  // The headings hold names, which must not satisfy a pattern.
  const body = output.replace(/^;;.*\n/gm, "");
  for (const [directive, pattern] of directives) {
    if (directive === "has") expect(body).toMatch(new RegExp(pattern, "m"));
    if (directive === "lacks") expect(body).not.toMatch(new RegExp(pattern, "m"));
  }
  if (shows) expect(await outputOf(name, source, { ...settings, enable, disable: shows })).not.toBe(output);
  await expect(output).toMatchFileSnapshot(path.replace(CASE, ".out"));
});
