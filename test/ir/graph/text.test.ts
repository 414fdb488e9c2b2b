import fc from "fast-check";
import { expect, test } from "vitest";
import { buildProgram, plans } from "../../codegen/random/program";
import { graphAfter, moduleAfter } from "../../passes/stages";

test("what the printer writes, the parser reads back", async () => {
  const property = fc.asyncProperty(plans, fc.constantFrom("closed", "open"), async (plan, world) => {
    const { fields } = buildProgram(plan);
    const printed = await moduleAfter("origins", `(module ${fields})`, { world });
    const graphs = printed.split(/\n?;; function.*\n/).slice(1);
    expect(graphs).toHaveLength(fields.match(/\(func \$/g).length);
    for (const text of graphs) expect(graphAfter("origins", text)).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("details at their limits survive", () => {
  const text = `graph () -> (v128) frame 32
%0 = start
  %1 = constant.i64 [-9223372036854775808]
  %2 = constant.f64 [0xfff0000000000001]
  %3 = constant.f32 [0xffffffff]
  %4 = symbol_address.i64 [runtime_data 268435455] in %0
  %5 = load.i64 [s32 4294967295] %4 in %0 after %0 at 2147483647
  %6 = compare.i32 [float_not_less_or_equal] %2 %2 in %0
  %7 = trap_if [stack_overflow] %6 in %0 after %5
  %8 = branch [unlikely] %6 in %0
  %9 = switch [default 0] %6 in %0
  %10 = constant.v128 [0xffffffffffffffff]
  %11 = vector.v128 [v128.pair] %1 %1 in %0
  %12 = vector.i32 [i8x16.extract_lane_s 15] %11 in %0
`;
  expect(graphAfter("origins", text)).toBe(text);
});

test("names, comments and blank lines are free", () => {
  const text = "\ngraph()->() ;; nothing\n\n%first = start\n%last = end %exit\n%exit = return in %first after %first";
  expect(graphAfter("build", text)).toBe("graph () -> ()\n%0 = start\n%1 = end %2\n  %2 = return in %0 after %0\n");
});

test.each([
  ["%a = launch", 'unknown operator "launch"'],
  ["%a = constant.i31 [0]", 'unknown operator "constant.i31"'],
  ["%start = start", "%start is defined twice"],
  ["%a = merge %b", "%b is not defined"],
  ["%a = constant.i64 [18446744073709551616]", "expected a number"],
  ["%a = constant.i32 [1", 'expected "]", found the end of the line'],
  ["%a = compare.i32 [smaller]", 'expected a condition, found "smaller"'],
  ["%a = switch [0 -1 default 0]", "-1 is out of range"],
  ["%a = switch [0 1", "expected a number"],
  ["%a = call [function 0 (i32", "expected a type"],
  ["%a = return in start", 'expected a node, found "start"'],
  ["%a = return before %start", 'expected the end of the line, found "before"'],
])("the parser refuses `%s` with its line", (line, message) => {
  expect(() => graphAfter("build", `graph () -> ()\n%start = start\n${line}`)).toThrow(`line 3: ${message}`);
});

test("the parser refuses an empty text", () => {
  expect(() => graphAfter("build", ";; nothing\n")).toThrow("holds no graph");
});
