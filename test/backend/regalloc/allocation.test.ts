// The allocator under the checker, and the checker under planted faults.
//
//   GYRE_FUZZ_SEED=7 GYRE_FUZZ_COUNT=2000 npx vitest run test/backend/regalloc

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildProgram, plans } from "../../codegen/random/program";
import { loadTestModule, watToWasm } from "../../support";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 60);
/** In the order of `Fault`. */
const FAULTS = ["none", "wrong operand", "dropped move", "wrong phi move", "unsaved register", "caller-saved"];

const entry = await loadTestModule(new URL("problems.entry.ts", import.meta.url));
const counter = (name: string): number => (entry.exports[name] as unknown as WebAssembly.Global).value;

function solve(module: Uint8Array, { registers, calleeSaved, disabled = 0, seed = 1, fault = "none", site = 0 }) {
  return entry.callForString("solve", module, registers, calleeSaved, disabled, seed, FAULTS.indexOf(fault), site);
}

const machines = fc
  .constantFrom(3, 3, 3, 4, 5, 8)
  .chain((registers) => fc.record({ registers: fc.constant(registers), calleeSaved: fc.nat(registers - 1) }));
/** A bit for each optimization that is off. With all of them, the quick allocator runs. */
const switches = fc.oneof(fc.constant(0), fc.constant(-1), fc.noBias(fc.integer()));

test("random problems are solved with as few as three registers", async () => {
  const property = fc.asyncProperty(plans, machines, switches, fc.nat(), async (plan, machine, disabled, seed) => {
    const module = await watToWasm(`(module ${buildProgram(plan).fields})`);
    expect(solve(module, { ...machine, disabled, seed })).toBe("");
  });
  await fc.assert(property, { seed: SEED, numRuns: COUNT, endOnFailure: !process.env.GYRE_FUZZ_SHRINK });
  for (const kind of ["irreducible", "spilling"]) expect(counter(kind), kind).toBeGreaterThan(0);
});

describe("the checker", async () => {
  // More values than registers go round a loop, change places, and cross a call.
  const module = await watToWasm(`(module
    (func $turn (param $n i32) (param $a i32) (param $b i32) (param $c i32) (param $d i32) (result i32)
      (loop $again
        (local.get $a) (local.get $b) (local.get $c) (local.set $a) (local.set $c) (local.set $b)
        (local.set $d (i32.sub (local.get $d) (call $turn (local.get $n) (local.get $a) (local.get $b) (local.get $c) (local.get $d))))
        (br_if $again (local.tee $n (i32.shr_u (local.get $n) (local.get $a)))))
      (i32.sub (i32.mul (local.get $a) (local.get $b)) (i32.xor (local.get $c) (local.get $d)))))`);
  const machine = { registers: 5, calleeSaved: 2 };

  test("accepts the allocation as it is", () => {
    expect(solve(module, machine)).toBe("");
  });

  test.each([
    ["wrong operand", /reads value \d+ in place of value/],
    ["dropped move", /reads .* in place of value/],
    ["wrong phi move", /reads .* in place of value/],
    ["unsaved register", /in a place that is not the function's own/],
  ])("catches each %s", (fault, message) => {
    const verdicts = [];
    for (let site = 0; ; site++) {
      const before = counter("planted");
      const verdict = solve(module, { ...machine, fault, site });
      if (counter("planted") === before) break;
      verdicts.push(verdict);
    }
    expect(verdicts.length).toBeGreaterThan(0);
    for (const verdict of verdicts) expect(verdict).toMatch(message);
  });

  test("catches a value that crosses a call in a caller-saved register", () => {
    expect(solve(module, { ...machine, fault: "caller-saved" })).toMatch(/reads nothing in place of value/);
  });
});
