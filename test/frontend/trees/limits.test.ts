// The limits on a unit of trees. Its records are written by hand, since the builder keeps to the limits itself.

import { expect, test } from "vitest";
import { Kind } from "../../../assembly/model/trees/format";
import { importBuilt } from "../../support";

const { check } = await importBuilt(undefined, "release");

const [MAGIC, VERSION, FUNCTION, IMPORT, BODY, I32] = [0x7479_6700, 1, 1, 2, 3, 1];
const MOST_CHILDREN = 0xffff;

const record = (kind: number, words: number[]) => [kind, 4 * words.length].concat(words);
const unitOf = (words: number[]) => new Uint8Array(Uint32Array.from([MAGIC, VERSION].concat(words)).buffer);
const types = (count: number) => [count].concat(Array(count).fill(I32));
const block = (children: number) => [Kind.Block | (children << 16), 0, 0];
const withBody = (words: number[]) => record(FUNCTION, [0, 0, 0, 0]).concat(record(BODY, [0, -1, -1].concat(words)));

/** Blocks in blocks, as wide as they may be. */
function nodes(count: number): number[] {
  const words = [count];
  for (let left = count - 1; ; ) {
    const children = Math.min(left, MOST_CHILDREN);
    words.push(...block(children));
    if (children === 0) return words;
    for (let i = 1; i < children; i++) words.push(...block(0));
    left -= children;
  }
}

test.each([
  ["functions", 100_000, (n) => Array.from({ length: n }, () => record(IMPORT, [0, 0, 0, 0])).flat()],
  ["parameters", 255, (n) => record(IMPORT, [0, 0, 0, ...types(n)])],
  ["locals", 4096, (n) => withBody([...types(n), ...nodes(1)])],
  ["nodes", 1_000_000, (n) => withBody([0].concat(nodes(n)))],
])("%s are accepted up to %i, and refused by name beyond", async (what, limit, records) => {
  await check(unitOf(records(limit)));
  const refusal = await check(unitOf(records(limit + 1))).catch((error) => error);
  expect(refusal).toMatchObject({ kind: "limit", message: expect.stringContaining(what) });
  expect(refusal.message).toContain(`${limit}`);
});

test.each([
  ["nodes", withBody([0, 1_000_000])],
  ["bytes in a name", record(IMPORT, [2 ** 32 - 4])],
])("a count of %s that no bytes back is only cut short", async (_, records) => {
  await expect(check(unitOf(records))).rejects.toThrow("cut short");
});
