import fc from "fast-check";
import { expect, test } from "vitest";
import { graphAfter } from "../../passes/stages";
import { loadTestModule } from "../../support";

/** Each block after the first: one or two earlier blocks that lead to it, and perhaps any block that leads back. */
type Block = { entries: number[]; back: number | null };

const flowGraphs = fc
  .array(fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 2 }), fc.option(fc.nat(), { freq: 2 })), {
    minLength: 1,
    maxLength: 12,
  })
  .map((rows): Block[] => [
    { entries: [], back: null },
    ...rows.map(([entries, back], i) => ({
      entries: entries.map((entry) => entry % (i + 1)),
      back: back === null ? null : back % (rows.length + 1),
    })),
  ]);

const predecessors = ({ entries, back }: Block) => (back === null ? entries : [...entries, back]);

/** By the definition: nothing reaches the block when the other is taken out. */
function dominates(blocks: Block[], dominator: number, block: number): boolean {
  const reaching = new Set([block]);
  for (const member of reaching) {
    if (member !== dominator) for (const predecessor of predecessors(blocks[member])) reaching.add(predecessor);
  }
  return dominator === 0 || !reaching.has(0);
}

/** Every block ends in a switch whose last case returns; `user` returns the value that `definer` computes. */
function graphText(blocks: Block[], definer: number, user: number): string {
  const edgeCounts = blocks.map(() => 0);
  const edges = blocks.map((block) => predecessors(block).map((from) => `%edge${from}_${edgeCounts[from]++}`));
  const lines = ["graph (i32) -> (i32)", "%block0 = start", "%x = parameter.i32 [0] in %block0"];
  blocks.forEach(({ entries, back }, i) => {
    if (i > 0)
      lines.push(`%${back === null ? "block" : "entry"}${i} = merge ${edges[i].slice(0, entries.length).join(" ")}`);
    if (back !== null) lines.push(`%block${i} = loop %entry${i} %latch${i}`);
    const cases = Array.from({ length: edgeCounts[i] + 1 }, (_, number) => number);
    lines.push(`%value${i} = add.i32 %x %x in %block${i}`);
    lines.push(`%switch${i} = switch [${cases.join(" ")} default 0] %x in %block${i}`);
    lines.push(...cases.map((number) => `%edge${i}_${number} = case [${number}] %switch${i}`));
  });
  blocks.forEach(({ back }, i) => {
    if (back !== null) lines.push(`%latch${i} = merge ${edges[i].at(-1)}`);
    const value = i === user ? `%value${definer}` : "%x";
    lines.push(`%return${i} = return ${value} in %edge${i}_${edgeCounts[i]} after %block0`);
  });
  return [...lines, `%end = end ${blocks.map((_, i) => `%return${i}`).join(" ")}`].join("\n");
}

test("a use passes exactly when its definition dominates it, in irreducible graphs too", () => {
  const property = fc.property(flowGraphs, fc.nat(), (blocks, choice) => {
    const user = choice % blocks.length;
    for (let definer = 0; definer < blocks.length; definer++) {
      const verify = () => graphAfter("verify", graphText(blocks, definer, user));
      if (dominates(blocks, definer, user)) expect(verify).not.toThrow();
      else expect(verify).toThrow("does not dominate");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("the passes' dominators meet the definition, in irreducible graphs too", async () => {
  const flow = await loadTestModule(new URL("dominance.entry.ts", import.meta.url));
  // The passes rely on a loop's second edge coming from no earlier block.
  const orderedGraphs = flowGraphs.map((blocks) =>
    blocks.map(({ entries, back }, i) => ({ entries, back: back === null ? null : i + (back % (blocks.length - i)) })),
  );
  const property = fc.property(orderedGraphs, (blocks) => {
    const expected = blocks.flatMap((_, i) => blocks.map((_, j) => Number(dominates(blocks, i, j))));
    expect(flow.callForString("dominanceOfSwitches", graphText(blocks, 0, 0))).toBe(expected.join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
