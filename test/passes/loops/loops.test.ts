// What the cases of this directory must show on each target, whatever their outputs have been blessed to be.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { moduleAfter, type Settings } from "../stages";

const caseText = (name: string) => readFileSync(new URL(`${name}.wat`, import.meta.url), "utf8");
const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => make(i)).join(" ");

/** The blocks of the module's last function, after allocation. */
async function allocatedBlocks(module: string, settings: Settings) {
  const text = (await moduleAfter("allocate", module, settings)).split(";; function").at(-1);
  const [, ...blocks] = text.split(/^(?=b\d+: )/m);
  return blocks.map((text) => ({ text, depth: Number(/depth (\d+)/.exec(text)[1]), isCold: /, cold/.test(text) }));
}

type Block = Awaited<ReturnType<typeof allocatedBlocks>>[number];
const textOf = (blocks: Block[]) => blocks.map(({ text }) => text).join("");
const inLoops = (blocks: Block[]) => blocks.filter(({ depth }) => depth > 0);
const beforeLoops = (blocks: Block[]) => blocks.slice(0, blocks.indexOf(inLoops(blocks)[0]));

/** More floats cross the call than either target has callee-saved registers for. */
const CROWDED_COLD_CALL = `(module (func $rare)
  (func (param $n i32) (result f64) (local ${times(12, () => "f64")})
    (loop $again
      (@metadata.code.branch_hint "\\00") (if (i32.eq (local.get $n) (i32.const 77)) (then (call $rare)))
      ${times(12, (i) => `(local.set ${i + 1} (f64.add (local.get ${i + 1}) (local.get ${((i + 1) % 12) + 1})))`)}
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get 1)))`;

/** No call, but 32 floats that wait for the end of a nest whose own 12 need registers. */
const CROWDED_NEST = `(module (memory 1)
  (func (param $rows i32) (param $columns i32) (result f64) (local ${times(12, () => "f64")}) (local $left i32)
    ${times(32, (i) => `(f64.load (i32.const ${8 * i}))`)}
    (loop $outer
      (local.set $left (local.get $columns))
      (loop $inner
        ${times(12, (i) => `(local.set ${i + 2} (f64.add (local.get ${i + 2}) (local.get ${((i + 1) % 12) + 2})))`)}
        (br_if $inner (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (br_if $outer (local.tee $rows (i32.sub (local.get $rows) (i32.const 1)))))
    (local.get 2) ${times(32, () => "f64.add")}))`;

describe.each(["x64", "arm64"])("on %s", (target) => {
  test("an invariant load is gone from a peeled loop", async () => {
    const blocks = await allocatedBlocks(caseText("invariant-load"), { target, level: 2 });
    expect(textOf(beforeLoops(blocks))).toContain("load_memory");
    expect(textOf(inLoops(blocks))).toContain("shift_right_u");
    // Brackets mark an address, also that of a load which another instruction has taken in.
    expect(textOf(inLoops(blocks))).not.toContain("[");
    const unpeeled = await allocatedBlocks(caseText("invariant-load"), { target, level: 2, disable: "peeling" });
    expect(textOf(inLoops(unpeeled))).toContain("[");
  });

  test("a loop in a large function is copied only for its checks of bounds", async () => {
    const large = caseText("invariant-load").replace("(loop", `${"nop ".repeat(4096)} (loop`);
    expect(await moduleAfter("dead-code", caseText("invariant-load"), { target, level: 2 })).toContain("loop_exit");
    expect(await moduleAfter("dead-code", large, { target, level: 2 })).not.toContain("loop_exit");
    expect(await moduleAfter("dead-code", large, { target, level: 2, world: "library" })).toContain("loop_exit");
  });

  test.each([
    ["a value that crosses a cold call stays", caseText("cold-call")],
    ["many values that cross a cold call stay", CROWDED_COLD_CALL],
  ])("%s in registers on the hot path", async (_name, module) => {
    const blocks = await allocatedBlocks(module, { target, level: 1 });
    expect(textOf(inLoops(blocks).filter(({ isCold }) => isCold))).toMatch(/^ {2}call$/m);
    const hot = textOf(inLoops(blocks).filter(({ isCold }) => !isCold));
    expect(hot).toMatch(/:(xmm|v)\d+ = float_/);
    expect(hot).not.toContain("slot");
  });

  test.each([
    ["calls", caseText("unused-in-nest")],
    ["its own values", CROWDED_NEST],
  ])("values that a nest has no use for are spilled before it, if %s take the registers", async (_name, module) => {
    const blocks = await allocatedBlocks(module, { target, level: 1 });
    expect(Math.max(...blocks.map(({ depth }) => depth))).toBe(2);
    expect(textOf(beforeLoops(blocks))).toMatch(/move slot\d+ <- (xmm|v)\d/);
    expect(textOf(inLoops(blocks))).not.toContain("slot");
  });

  test("a jump out of three loops marks the innermost, with the effect and the value", async () => {
    const graph = await moduleAfter("dead-code", caseText("three-exits"), { target, level: 2 });
    const nodes = new Map([...graph.matchAll(/(%\d+) = (.*)/g)].map(([, id, text]) => [id, text]));
    const [, value, control, effect] = / = return (%\d+) in (%\d+) after (%\d+)/.exec(graph);
    const chain = (id: string): string[] => {
      const [operator, input] = nodes.get(id).split(" ");
      return operator.includes("exit") ? [operator, ...chain(input)] : [];
    };
    expect([control, effect, value].map(chain)).toEqual(
      ["loop_exit", "exit_effect", "exit_value.i32"].map((marker) => [marker]),
    );
  });
});
