// On-stack replacement at each level of a nest, against a normal run and the same program in JavaScript.

import { expect, test } from "vitest";
import { t } from "../../../host/tree/index";
import { moduleAfter } from "../../passes/stages";
import { TARGETS } from "../../support";
import { FREE, Program, setWord } from "./trees";

/** The outer context, the inner one, and an entry's buffer. */
const [OUTER, INNER, BUFFER] = [FREE, FREE + 32, FREE + 64];
const at = (offset: number) => t.memory().add(offset);

/** `onHeader` sees each arrival at a loop's header. */
function nest(onHeader) {
  const atHeader = (level: number) => onHeader(level, state) ?? true;
  const state = { sum: 1, i: 0, j: 0, k: 0, outer: 3, inner: 0 };
  const mix = (value: number) => (state.sum = (Math.imul(state.sum, 31) + value) | 0);
  try {
    rows: for (state.i = 0; atHeader(0) && state.i < 4; state.i++) {
      state.inner = state.i * 2;
      try {
        for (state.j = 0; atHeader(1) && state.j++ < 3; ) {
          state.k = 0;
          do {
            atHeader(2);
            mix(++state.k + state.inner++);
            if (state.k === state.j) continue;
            if (state.i + state.j + state.k === 6) continue rows;
            if (state.i === 3 && state.j === 1 && state.k === 1 + state.j) break rows;
            mix(state.outer++);
          } while (state.k < 3);
        }
      } finally {
        mix(state.inner);
      }
    }
  } finally {
    mix(state.outer);
  }
  return state.sum;
}

function defineNest(declaration, labels) {
  const [rows, columns, cells] = labels;
  return declaration.define((scope) => {
    const [sum, i, j, k] = Array.from({ length: 4 }, () => scope.local("i32"));
    const mix = (value) => sum.set(sum.mul(31).add(value));
    const [inner, outer] = [t.slot("i32", 0, 0), t.slot("i32", 1, 0)];
    const cell = [
      [k.set(k.add(1)), mix(k.add(inner)), t.setSlot(0, 0, inner.add(1))],
      t.if(k.eq(j), t.continue(cells)),
      t.if(i.add(j).add(k).eq(6), t.continue(rows)),
      t.if(
        i
          .eq(3)
          .andThen(j.eq(1))
          .andThen(k.eq(j.add(1))),
        t.break(rows),
      ),
      [mix(outer), t.setSlot(1, 0, outer.add(1))],
    ];
    const row = t.while(t.sequence([j.set(j.add(1))], j.le(3)), [k.set(0), t.do(cell, k.lt(3), cells)], columns);
    const inScope = t.scope(at(INNER), [i.mul(2)], t.tryFinally([j.set(0), row], mix(inner)));
    const all = t.for(i.set(0), i.lt(4), i.set(i.add(1)), inScope, rows);
    return [sum.set(1), t.scope(at(OUTER), [t.i32(3)], t.tryFinally(all, mix(t.slot("i32", 0, 0)))), t.return(sum)];
  });
}

function programWithEntries() {
  const program = new Program();
  const labels = [t.label(), t.label(), t.label()];
  const normal = program.declare("nest", [], "i32");
  const body = defineNest(normal, labels);
  program.add(body);
  return { program, normal, entries: labels.map((label, level) => program.addEntry(`level${level}`, body, label)) };
}

test.for(TARGETS.flatMap((target) => [0, 2].map((level) => [target, level] as const)))(
  "on %s at level %i, every arrival at each of three loops leads to the result of a normal run",
  async ([target, optimizationLevel]) => {
    const { program, normal, entries } = programWithEntries();
    const runs = [program.emit(normal.call())];
    const levels = new Set();
    const expected = nest((level, { sum, i, j, k, outer, inner }) => {
      const contexts = [setWord(OUTER + 8, t.i32(outer)), setWord(INNER, at(OUTER)), setWord(INNER + 8, t.i32(inner))];
      const words = [at(level === 0 ? OUTER : INNER), ...[sum, i, j, k].map(t.i32)];
      const buffer = words.map((word, index) => setWord(BUFFER + 8 * index, word));
      runs.push(t.block([contexts, buffer, program.emit(entries[level].call([at(BUFFER)]))]));
      levels.add(level);
    });
    const output = await program.finish(() => runs)(target, optimizationLevel);
    expect(levels.size).toBe(3);
    expect(runs.map(() => output.next("i32"))).toEqual(runs.map(() => expected));
  },
);

test("each loop around an entry is copied whole, so that all loops have one way in", async () => {
  const text = await moduleAfter("schedule", programWithEntries().program.encode());
  const functions = [0, 1, 2].map((level) =>
    text.split(";; function ").find((part) => part.includes(`: level${level}\n`)),
  );
  const loops = functions.map((part) => [...part.matchAll(/^b(\d+): .*header.*, from (.*?),/gm)]);
  expect(loops.map((headers) => headers.length)).toEqual([3, 2 + 3, 1 + 2 + 3]);
  for (const [, header, from] of loops.flat()) {
    const entries = from.split(" ").filter((block) => Number(block.slice(1)) < Number(header));
    expect(entries).toHaveLength(1);
  }
});
