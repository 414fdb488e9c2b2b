// V8 is the oracle for reversals of bytes in many spellings, and for what only looks like one.

import { expect, test } from "vitest";
import { moduleAfter } from "../passes/stages";
import { CONFIGURATIONS, expectToPass } from "./configurations";
import { scriptFor } from "./v8";

let state = 1;
function random(limit: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (state >>> 8) % limit;
}

/** Takes one byte of a value to another position, in one of several ways. */
function moved(type: string, from: number, to: number, value: string): string {
  const by = (operator: string, input: string, number: bigint | number) =>
    `(${type}.${operator} ${input} (${type}.const ${number}))`;
  const only = (input: string, byte: number) => by("and", input, 0xffn << BigInt(8 * byte));
  const distance = 8 * Math.abs(to - from);
  const operator = (to > from ? ["shl", "rotl"] : ["shr_u", "rotr"])[random(2)];
  if (operator.startsWith("sh") && distance === Number(type.slice(1)) - 8) return by(operator, value, distance);
  return random(2) ? only(by(operator, value, distance), to) : by(operator, only(value, from), distance);
}

function reversal(type: string, change = (_parts: string[]) => {}): string {
  const bytes = Number(type.slice(1)) / 8;
  const parts = Array.from({ length: bytes }, (_, i) => moved(type, i, bytes - 1 - i, "(local.get 0)"));
  change(parts);
  while (parts.length > 1) {
    const [left, right] = [0, 1].flatMap(() => parts.splice(random(parts.length), 1));
    parts.push(`(${type}.or ${left} ${right})`);
  }
  return parts[0];
}

const CHANGES = [
  (parts: string[]) => parts.splice(random(parts.length), 1),
  (parts: string[], type: string) => parts.push(moved(type, random(2), 2 + random(2), "(local.get 1)")),
  (parts: string[], type: string) => parts.splice(1, 1, moved(type, 1, 0, "(local.get 0)")),
  (parts: string[]) => parts.splice(2, 1, parts[2].replace("(local.get 0)", "(local.get 1)")),
  (parts: string[]) =>
    parts.splice(
      1,
      1,
      parts[1].replace(/const (\d{5,})/, (_, mask) => `const ${BigInt(mask) >> 1n}`),
    ),
  (parts: string[]) => parts.splice(-1, 1, parts.at(-1).replace("shr_u", "shr_s")),
];
const OPERANDS = { i32: [0x81a2c3e4 | 0, 0x55667788], i64: [0x81a2_c3e4_f596_b7d8n, 0x1122_3344_5566_7788n] };
const BY_ROTATIONS = `(i32.or (i32.rotr (i32.and (local.get 0) (i32.const 0xff00ff)) (i32.const 8))
  (i32.and (i32.rotr (local.get 0) (i32.const 24)) (i32.const 0xff00ff)))`;

const cases = (count: number, make: (type: string, i: number) => string) =>
  ["i32", "i64"].flatMap((type) => Array.from({ length: count }, (_, i) => ({ type, body: make(type, i) })));
const reversals = [...cases(20, (type) => reversal(type)), { type: "i32", body: BY_ROTATIONS }];
const misses = cases(60, (type, i) => reversal(type, (parts) => CHANGES[i % CHANGES.length](parts, type)));
const constants = cases(2, (type) =>
  reversal(type).replaceAll("(local.get 0)", `(${type}.const ${OPERANDS[type][0]})`),
);
const moduleOf = (functions: typeof reversals) =>
  `(module ${functions.map(({ type, body }, i) => `(func (export "${i}") (param ${type} ${type}) (result ${type}) ${body})`).join("\n")})`;

test("every spelling is one node", async () => {
  const graphs = await moduleAfter("dead-code", moduleOf(reversals), { level: 2 });
  expect(graphs.match(/\bswap_bytes\b/g)).toHaveLength(reversals.length);
  expect(graphs).not.toMatch(/\b(or|and|shift_left)\b/);
});

test.each(CONFIGURATIONS)("they and their near misses compute what V8 does, with %s", async (configuration) => {
  const all = [...reversals, ...misses, ...constants];
  const invocations = all.map(({ type }, i) => [`${i}`, ...OPERANDS[type]]);
  await expectToPass(await scriptFor(moduleOf(all), invocations), configuration);
});
