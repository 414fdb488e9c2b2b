// The rules of the canonical ABI that the official tests leave out, or test only together with the async features.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALL_TARGETS, HOST, runWast } from "../../support";

const DIRECTORY = join(import.meta.dirname, "scripts");
const SCRIPTS = readdirSync(DIRECTORY).map((name) => join(DIRECTORY, name));

test.each([[HOST, "-O0"], ...ALL_TARGETS.map((target) => [target, "-O2"])])(
  "the scripts pass on %s at %s",
  async (target, level) => {
    const { passed, failed, skipped, report } = await runWast(SCRIPTS, ["--target", target, level]);
    expect({ failed, skipped }, report).toEqual({ failed: 0, skipped: 0 });
    expect(passed).toBeGreaterThan(30);
  },
);

test("a script fails on a wrong value, trap or verdict, and may mix components with modules", async () => {
  const { passed, report } = await runWast(`
    (module $core (func (export "f") (result i32) (i32.const 1)))
    (component
      (core module $M (func (export "f") (result i32) (i32.const 2)) (func (export "stop") unreachable))
      (core instance $m (instantiate $M))
      (func (export "f") (result (tuple u32)) (canon lift (core func $m "f")))
      (func (export "stop") (canon lift (core func $m "stop"))))
    (assert_return (invoke $core "f") (i32.const 1))
    (assert_return (invoke "f") (tuple.const (u32.const 2)))
    (assert_return (invoke "f") (tuple.const (u32.const 3)))
    (assert_trap (invoke "f") "unreachable")
    (assert_trap (invoke "stop") "unaligned pointer")
    (assert_invalid (component) "nothing")
    (assert_unlinkable (component (import "f" (func))) "unknown import")`);
  expect(report.replace(/^.*\.wast:/gm, "").split("\n")).toEqual([
    '13: expected the refusal "nothing", got a valid component',
    "10: expected (3), got (2)",
    '11: expected the trap "unreachable", got (2)',
    '12: expected the trap "unaligned pointer", got the trap "unreachable"',
    "3 passed, 4 failed, 0 skipped",
    "",
  ]);
  expect(passed).toBe(3);
});
