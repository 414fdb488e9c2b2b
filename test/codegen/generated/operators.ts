// Every numeric instruction on awkward values, with its operands in each place that selection treats differently.

import {
  bitsOf,
  COMPARISONS,
  CONVERSION_VALUES,
  DIVISIONS,
  EDGE_VALUES,
  hashOf,
  isFloat,
  isTrappingTruncation,
  OPERATORS,
  type Operator,
  range,
  type Type,
  widthOf,
} from "../numeric";
import { type Invocation, scriptFor } from "../v8";

const MEMORY_BYTES = 65536;

/** Builds an expression from those of the instruction's operands. */
type Use = (...operands: string[]) => string;

/** Of a NaN that arithmetic made, only the quiet bit is specified. */
const SETTLE = `
  (func $settle_f32 (param f32) (result f32)
    (select (local.get 0)
      (f32.reinterpret_i32 (i32.and (i32.reinterpret_f32 (local.get 0)) (i32.const 0x7fc00000)))
      (f32.eq (local.get 0) (local.get 0))))
  (func $settle_f64 (param f64) (result f64)
    (select (local.get 0)
      (f64.reinterpret_i64 (i64.and (i64.reinterpret_f64 (local.get 0)) (i64.const 0x7ff8000000000000)))
      (f64.eq (local.get 0) (local.get 0))))`;

function plainUse({ name, result }: Operator): Use {
  const isExact = !isFloat(result) || /abs|neg|copysign|reinterpret/.test(name);
  return (...operands) => {
    const value = `(${name} ${operands.join(" ")})`;
    return bitsOf(result, isExact ? value : `(call $settle_${result} ${value})`);
  };
}

/** A comparison, and its negation, as the condition of each instruction that can fuse with it. */
function conditionUse({ name }: Operator): Use {
  return (left, right) => {
    const condition = `(${name} ${left} ${right})`;
    const choices = [condition, `(i32.eqz ${condition})`].flatMap((test) => [
      `(if (result i64) ${test} (then (i64.const 1)) (else (i64.const 2)))`,
      `(block (result i64) (drop (br_if 0 (i64.const 3) ${test})) (i64.const 4))`,
      `(select (i64.const 5) (i64.const 6) ${test})`,
      `(i64.reinterpret_f64 (select (f64.const 7) (f64.const 8) ${test}))`,
    ]);
    return `(block (result i64) ${hashOf(choices)})`;
  };
}

const constants = (type: Type, values: string[]) => values.map((value) => `(${type}.const ${value})`);

/** The value by way of memory's last bytes, where a wider read would trap. */
function throughMemory(type: Type, value: string): string {
  const address = `(i32.const ${MEMORY_BYTES - widthOf(type) / 8})`;
  return `(block (result ${type}) (${type}.store ${address} ${value}) (${type}.load ${address}))`;
}

/** A constant that the builder cannot fold: it is a phi until the loop has ended. */
function lateConstant(type: Type, value: string): string {
  return `(block (result ${type}) ${value} (loop (param ${type}) (result ${type})))`;
}

/** A function that takes the position of its first operand among the values. */
function exported(name: string, type: Type, values: string[], results: string[]): string {
  const choice = values.map(
    (value, i) => `(if (i32.eq (local.get 0) (i32.const ${i})) (then (local.set $a ${value})))`,
  );
  return `(func (export "${name}") (param i32) (result i64) (local $a ${type}) ${choice.join(" ")} ${hashOf(results)})`;
}

function binaryCases({ name, operands: [type] }: Operator, use: Use) {
  const values = constants(type, EDGE_VALUES[type]);
  const [a, first, second] = ["(local.get $a)", "(local.get 0)", "(local.get 1)"];
  const helpers = {
    dead: [use(first, second)],
    swapped: [use(second, first)],
    live: [use(first, second), bitsOf(type, first), bitsOf(type, second)],
    memory: [use(first, throughMemory(type, second)), use(throughMemory(type, first), second)],
  };
  const forms = {
    variables: Object.keys(helpers).flatMap((helper) => values.map((b) => `(call $${name}/${helper} ${a} ${b})`)),
    constant: [use(a, a), ...values.flatMap((b) => [use(a, b), use(b, a)])],
    late: values.map((b) => lateConstant(type, b)).flatMap((b) => [use(a, b), use(b, a), use(b, b)]),
  };
  const functions = [
    ...Object.entries(helpers).map(
      ([helper, results]) => `(func $${name}/${helper} (param ${type} ${type}) (result i64) ${hashOf(results)})`,
    ),
    ...Object.entries(forms).map(([form, results]) => exported(`${name} ${form}`, type, values, results)),
  ];
  const invocations = Object.keys(forms).flatMap((form) => values.map((_, i): Invocation => [`${name} ${form}`, i]));
  return { functions, invocations };
}

function unaryCases(operator: Operator) {
  const {
    name,
    operands: [type],
  } = operator;
  const use = plainUse(operator);
  const allowed = (value: string) => !isTrappingTruncation(operator) || !value.includes("nan");
  const values = constants(type, [...EDGE_VALUES[type], ...CONVERSION_VALUES[type]].filter(allowed));
  const a = "(local.get $a)";
  const functions = [
    exported(name, type, values, [use(a), use(throughMemory(type, a)), bitsOf(type, a)]),
    ...values.map((value, i) => `(func (export "${name} constant ${i}") (result i64) ${use(value)})`),
    ...values.map((value, i) => `(func (export "${name} late ${i}") (result i64) ${use(lateConstant(type, value))})`),
  ];
  const invocations = range(values.length).flatMap((i): Invocation[] => [
    [name, i],
    [`${name} constant ${i}`],
    [`${name} late ${i}`],
  ]);
  return { functions, invocations };
}

function scriptOf(cases: { functions: string[]; invocations: Invocation[] }[]) {
  const module = `(module (memory 1) ${SETTLE}\n  ${cases.flatMap(({ functions }) => functions).join("\n  ")})`;
  return scriptFor(
    module,
    cases.flatMap(({ invocations }) => invocations),
  );
}

export function unaryOperators() {
  return scriptOf(OPERATORS.filter(({ operands }) => operands.length === 1).map(unaryCases));
}

export function binaryOperators() {
  const operators = OPERATORS.filter((operator) => operator.operands.length === 2 && !DIVISIONS.includes(operator));
  return scriptOf(operators.map((operator) => binaryCases(operator, plainUse(operator))));
}

export function conditions() {
  return scriptOf(COMPARISONS.map((operator) => binaryCases(operator, conditionUse(operator))));
}
