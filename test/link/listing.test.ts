// A listing must assemble to the instructions that the object holds, as LLVM reads both.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Choices } from "../codegen/random/choices";
import { buildProgram, plans } from "../codegen/random/program";
import { vectorProgram } from "../codegen/random/vectors";
import { HELLO, importBuilt, requireTool, run, temporaryDirectory } from "../support";

const TARGETS = ["x86_64-linux", "aarch64-linux"];
const AWKWARD_NAMES = `(module (func $rax (export "a")) (func $x0 (export "b") (call $rax))
  (func (@name "1 */ \\n") (export "c")) (func (@name "rax") (export "d") (call 2)))`;

function modules() {
  const choices = new Choices(1);
  const scalars = fc.sample(plans, { seed: 1, numRuns: 4 }).map((plan) => `(module ${buildProgram(plan).fields})`);
  const vectors = choices.list(3, () => vectorProgram(choices).module);
  return [HELLO, AWKWARD_NAMES, ...scalars, ...vectors];
}

function tool(name: string, args: string[]): string {
  const { status, stdout, stderr } = run(name, args);
  expect({ status, stderr: stderr.slice(0, 2000) }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

/** So many instructions of each function, with each target as a function and an instruction, or an offset in its data. */
function instructionsOf(path: string, counts: number[]): string[] {
  const bodies = tool("llvm-objdump", ["-d", "-z", "--no-show-raw-insn", path]).split(/^[0-9a-f]{16} <(?!\$[xd])/m);
  const functions = bodies.slice(1).map((body) => [...body.matchAll(/^ +([0-9a-f]+):[ \t]+(.*)/gm)]);
  expect(functions).toHaveLength(counts.length);
  const places = new Map(
    functions.flatMap((lines, f) => lines.slice(0, counts[f] + 1).map(([, at], i) => [at, `${f}:${i}`])),
  );
  return functions.flatMap((lines, f) => {
    const data = Number.parseInt(lines[counts[f]]?.[1], 16);
    const place = (_: string, at: string) => places.get(at) ?? `data+${Number.parseInt(at, 16) - data}`;
    return lines.slice(0, counts[f]).map(([, , text]) =>
      text
        .replace(/^nop.*/, "nop")
        .replace(/^(s[ha][lr][lq])\t\$1, /, "$1\t")
        .replace(/^(adrp\t\w+).*/, "$1")
        .replace(/-?\d*\(%rip\)/, "(%rip)")
        .replace(/0x([0-9a-f]+) <.*/, place)
        .replace(/\s+/g, " "),
    );
  });
}

describe.skipIf(!requireTool("llvm-mc") || !requireTool("llvm-objdump")).each(TARGETS)("a listing for %s", (target) => {
  test("assembles to the object's instructions", async () => {
    const { compile } = await importBuilt();
    const [source, assembled, object] = ["a.s", "a.o", "b.o"].map((name) => join(temporaryDirectory(), name));
    for (const module of modules()) {
      const listing = Buffer.from(await compile(module, { target, emit: "asm" })).toString();
      expect(listing.match(/.*\.(byte|inst) .*/g)).toBeNull();
      writeFileSync(source, listing);
      writeFileSync(object, await compile(module, { target, emit: "obj" }));
      tool("llvm-mc", [`--triple=${target}`, "--filetype=obj", source, "-o", assembled]);
      const counts = listing
        .split(".balign")
        .slice(1)
        .map((body) => body.match(/^ {4}[a-z]/gm).length);
      const [found, expected] = [instructionsOf(assembled, counts), instructionsOf(object, counts)];
      const differences = expected.flatMap((line, i) => (line === found[i] ? [] : [`${found[i]} for ${line}`]));
      expect(differences.slice(0, 20)).toEqual([]);
    }
  });

  test("names functions and their callees as the module does", async () => {
    const { compile } = await importBuilt();
    const listing = Buffer.from(await compile(HELLO, { target, emit: "asm", optimizationLevel: 1 })).toString();
    expect(listing).toMatch(/^main\.\d+:\n( {4}.*\n)* {4}(call|bl) print\.\d+\n/m);
  });
});

test("a library's function has a way out for the traps of each place that it inlines, for the backtrace", async () => {
  const { compile } = await importBuilt();
  const module = `(module (memory 1)
    (func $load (param i32) (result i32) (i32.load (local.get 0)))
    (func $chase (export "chase") (param i32) (result i32) (call $load (call $load (i32.load (local.get 0))))))`;
  const listing = Buffer.from(await compile(module, { target: "x64", emit: "asm" })).toString();
  const [body] = /^"?chase\b.*?(?=^"?(?:entry|export|guest)_)/ms.exec(listing);
  expect(body.match(/\bjg /g)).toHaveLength(3);
  expect(body.match(/\bcall /g)).toHaveLength(3);
});
