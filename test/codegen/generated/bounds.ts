// Accesses at one pointer plus constants, near both ends of a memory, where one check may stand for another.

import fc from "fast-check";
import { type Invocation, scriptFor } from "../v8";

const PAGE = 65536;
const FUNCTIONS = 60;
/** Around the greatest reach that a library checks with a single comparison. */
const OFFSETS = [0, 0, 0, 4, 8, 20, 247, 248, 249, 252, 255, 256];

const access = fc.record({
  addend: fc.constantFrom(0, 0, 1, 4, 8, 16, 240, -4, -16),
  offset: fc.constantFrom(...OFFSETS),
  bytes: fc.constantFrom(1, 4, 8),
  stores: fc.boolean(),
});

function textOf({ addend, offset, bytes, stores }) {
  const width = bytes === 8 ? "" : `${8 * bytes}${stores ? "" : "_u"}`;
  const place = `offset=${offset} (i32.add (local.get $at) (i32.const ${addend}))`;
  const mix = "(i64.mul (local.get $sum) (i64.const 0x9e3779b97f4a7c15))";
  if (stores) return `(i64.store${width} ${place} (local.tee $sum (i64.add ${mix} (i64.const 77))))`;
  return `(local.set $sum (i64.add ${mix} (i64.load${width} ${place})))`;
}

export function sumsAtTheEdges() {
  const bodies = fc.sample(fc.array(access, { minLength: 3, maxLength: 6 }), { numRuns: FUNCTIONS, seed: 1 });
  const functions = bodies.map(
    (accesses, i) =>
      `(func (export "f${i}") (param $at i32) (result i64) (local $sum i64) ${accesses.map(textOf).join(" ")} (local.get $sum))`,
  );
  const invocations = bodies.flatMap((accesses, i): Invocation[] => {
    const edges = accesses.flatMap(({ addend, offset, bytes }) => [PAGE - addend - offset - bytes, -addend]);
    const pointers = new Set(edges.flatMap((edge) => [edge - 1, edge, edge + 1]));
    return [...[...pointers].map((at): Invocation => [`f${i}`, at]), ["digest"]];
  });
  // A store that straddles the end may write its first part on arm64, so the last word is left out.
  const digest = `(func (export "digest") (result i64) (local $at i32) (local $sum i64)
    (loop
      (local.set $sum (i64.add (i64.rotl (local.get $sum) (i64.const 9)) (i64.load (local.get $at))))
      (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const ${PAGE - 8}))))
    (local.get $sum))`;
  return scriptFor(`(module (memory 1) ${functions.join("\n")} ${digest})`, invocations);
}
