import { expect, test } from "vitest";
import { gyre, runWast, temporaryFile } from "../support";

const MODULE = `(module
  (func (export "divide") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
  (func (export "same") (param f32) (result f32) (local.get 0)))`;
const divide = (left, right) => `(invoke "divide" (i32.const ${left}) (i32.const ${right}))`;

test("counts the assertions that hold", async () => {
  const result = await runWast(`${MODULE}
    (assert_return ${divide(6, 3)} (i32.const 2))
    (assert_trap ${divide(1, 0)} "integer divide by zero")
    (assert_return (invoke "same" (f32.const nan)) (f32.const nan:canonical))
    (assert_invalid (module (func drop)) "type mismatch")
    (assert_malformed (module quote "(func i32.nonsense)") "unknown operator")
    (assert_unlinkable (module (import "nobody" "f" (func))) "unknown import")`);
  expect(result).toMatchObject({ status: 0, report: "6 passed, 0 failed, 0 skipped\n" });
});

test.each([
  ["a wrong value", `(assert_return ${divide(6, 3)} (i32.const 3))`, "expected (i32.const 3), got (i32.const 2)"],
  ["a wrong type", `(assert_return ${divide(6, 3)} (i64.const 2))`, "expected (i64.const 2)"],
  ["a missing result", `(assert_return ${divide(6, 3)})`, "expected no results"],
  ["a wrong sign of zero", `(assert_return (invoke "same" (f32.const -0)) (f32.const 0))`, "expected (f32.const 0)"],
  ["a wrong NaN", `(assert_return (invoke "same" (f32.const nan:0x1)) (f32.const nan:arithmetic))`, "expected"],
  ["a wrong kind of trap", `(assert_trap ${divide(1, 0)} "integer overflow")`, 'got the trap "integer divide by zero"'],
  ["a missing trap", `(assert_trap ${divide(1, 1)} "integer overflow")`, "got (i32.const 1)"],
  ["an unexpected trap", `(assert_return ${divide(1, 0)} (i32.const 0))`, "got the trap"],
  ["a valid module called invalid", `(assert_invalid (module) "type mismatch")`, "got a valid module"],
  ["an invalid module", "(module (func drop))", "invalid module"],
  [
    "a wrong value in a thread",
    `(thread ${MODULE.replaceAll("\n", "")} (assert_return ${divide(6, 3)}))`,
    "expected no",
  ],
  ["a wait for no thread", "(wait $nobody)", "there is no thread $nobody"],
  ["a thread that shares no instance", "(thread (shared (module $none)))", "there is no instance $none"],
  ["a call into another thread", '(module $m) (thread (shared (module $m)) (invoke $m "f"))', "another thread's"],
  ["too many threads", `${"(thread ".repeat(5000)}${")".repeat(5000)}`, "at most 256 threads"],
  ["a missing export", `(invoke "absent")`, ""],
])("fails on %s, and names the line", async (_, command, problem) => {
  const result = await runWast(`${MODULE}\n${command}`);
  expect(result).toMatchObject({ status: 1, passed: 0, failed: 1, skipped: 0 });
  expect(result.report).toContain("script.wast:4: ");
  expect(result.report).toContain(problem);
});

test.each(["-O2", "--closed-world", "--library"])("tells functions apart by their index with %s", async (mode) => {
  const picker = `(func $a) (func $b nop) (table funcref (elem 0 1 2))
    (func (export "pick") (param i32) (result funcref) (table.get (local.get 0)))`;
  const picks = (place, index) => `(assert_return (invoke "pick" (i32.const ${place})) (ref.func ${index}))`;
  const script = `(module ${picker}) ${picks(1, 1)} ${picks(2, 2)} ${picks(0, 1)}
    (module (import "spectest" "print" (func)) ${picker}) ${picks(0, 0)} ${picks(2, 2)}`;
  const { report, ...counts } = await runWast(script, [mode]);
  expect(counts).toMatchObject({ passed: 4, failed: 1 });
  expect(report).toContain("expected (ref.func 1), got (ref.func 0)");
});

test("skips what needs a refused feature, and no more", async () => {
  const result = await runWast(`
    (module (func (export "f") (result i32) (i32.const 1)) (type (func)) (type (cont 0)))
    (assert_return (invoke "f") (i32.const 1))
    ${MODULE}
    (assert_return ${divide(6, 3)} (i32.const 2))`);
  expect(result).toMatchObject({ status: 0, passed: 1, failed: 0, skipped: 1 });
});

test("goes on after a script that cannot be parsed", async () => {
  const good = temporaryFile("good.wast", `${MODULE} (assert_return ${divide(6, 3)} (i32.const 2))`);
  const result = await runWast([temporaryFile("bad.wast", "(module\n(func"), good]);
  expect(result).toMatchObject({ status: 1, passed: 1, failed: 1 });
});

test("fails on a script with nothing in it", async () => {
  expect(await runWast(";; nothing")).toMatchObject({ status: 1, report: expect.stringContaining("is empty") });
});

test("names a missing script", async () => {
  const { status, stderr } = await gyre(["wast", "missing.wast"]);
  expect(status).toBe(1);
  expect(stderr).toContain("cannot read missing.wast: no such file");
});
