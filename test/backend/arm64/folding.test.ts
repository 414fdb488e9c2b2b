// Pairs of operators that become one instruction give what V8 gives, at the edges of what that instruction can hold.

import { describe, test } from "vitest";
import { expectToPass } from "../../codegen/configurations";
import { type Invocation, scriptFor } from "../../codegen/v8";
import { TARGETS } from "../../support";
import { combinations } from "../../support/combinations";

const [A, B] = ["(local.get 0)", "(local.get 1)"];
const INPUTS = [
  [0x1234_5678_9abc_def1n, -0x0fed_cba9_8765_4381n],
  [-1n, 0x7fff_ffff_7fff_7f7fn],
  [0n, 1n],
];

function expressions(type: string, width: number): string[] {
  const of = (op, ...inputs) => `(${type}.${op} ${inputs.join(" ")})`;
  const constant = (value) => of("const", BigInt.asIntN(width, BigInt(value)));
  const choose = (test, ifTrue = A, ifFalse = B) => `(select ${ifTrue} ${ifFalse} ${test})`;
  const branch = (test) => `(if (result ${type}) ${test} (then ${of("clz", A)}) (else ${of("ctz", B)}))`;
  const counts = [1, 4, 5, width - 1].map(constant);
  const masks = [1, 8, 16, 31, width - 1].map((bits) => constant((1n << BigInt(bits)) - 1n));
  const immediates = [0, 1, -1, 4095, 4096, -4097, 0xff_ffff, 0x100_0000, 1n << BigInt(width - 1)].map(constant);
  const shifts = ["shl", "shr_s", "shr_u", "rotr"];
  const extensions = [of("extend8_s", B), of("extend16_s", B), ...masks.map((mask) => of("and", B, mask))];
  if (width === 64) extensions.push(of("extend32_s", B), of("extend_i32_s", `(i32.wrap_i64 ${B})`));
  const shifted = combinations(shifts, counts).map(([op, count]) => of(op, B, count));
  const operands = [
    ...shifted,
    ...extensions,
    ...combinations(extensions, counts).map(([input, count]) => of("shl", input, count)),
    ...[B, shifted[0]].map((input) => of("xor", input, constant(-1))),
    ...[B, constant(9), constant(11)].map((factor) => of("mul", A, factor)),
  ];
  const sides = operands.flatMap((operand) => [`${A} ${operand}`, `${operand} ${A}`, `${constant(0)} ${operand}`]);
  const tests = [
    ...combinations(["eq", "lt_s", "ge_s", "gt_u"], immediates).map(([op, value]) => of(op, A, value)),
    ...[...immediates, ...masks, ...shifted].map((mask) => of("eqz", of("and", A, mask))),
  ];
  return [
    ...combinations(["add", "sub", "and", "or", "xor"], sides).map(([op, inputs]) => of(op, inputs)),
    ...combinations(["lt_s", "le_u"], sides).map(([op, inputs]) => choose(of(op, inputs))),
    ...combinations(shifts, shifted, counts).map(([op, input, count]) => of(op, input, count)),
    ...combinations(shifted, masks).map(([input, mask]) => of("and", input, mask)),
    ...immediates.map((value) => of("add", A, value)),
    ...tests.flatMap((test) => [branch(test), choose(test, constant(1)), choose(test, constant(0), constant(1))]),
  ];
}

describe.skipIf(!TARGETS.includes("arm64"))("folded operands match V8", () => {
  test.for([32, 64])("in %i bits", async (width) => {
    const type = `i${width}`;
    // One function each, since a node with several users is not folded.
    const bodies = expressions(type, width);
    const functions = bodies.map(
      (body, i) => `(func (export "${i}") (param ${type} ${type}) (result ${type}) ${body})`,
    );
    const narrow = (value) => (width === 32 ? Number(BigInt.asIntN(32, value)) : value);
    const invocations = bodies.flatMap((_, i) => INPUTS.map((pair): Invocation => [`${i}`, ...pair.map(narrow)]));
    await expectToPass(await scriptFor(`(module ${functions.join("\n")})`, invocations), "--target arm64 -O2");
  });
});
