// Products of 128 bits, spelled with 32-bit halves. An expression is an array that begins with its instruction.

export type Expression = bigint | string | [instruction: string, ...Expression[]];

const MASK = 0xffff_ffffn;
const add = (...addends: Expression[]) => addends.reduce((sum, addend) => ["add", sum, addend]);
const mul = (x, y): Expression => ["mul", x, y];
const up = (x): Expression => ["shl", x, 32n];
const high = (x): Expression => (typeof x === "bigint" ? x >> 32n : ["shr_u", x, 32n]);
const masked = (x): Expression => (typeof x === "bigint" ? x & MASK : ["and", x, MASK]);
const wrapped = (x): Expression => (typeof x === "bigint" ? x & MASK : ["wrap", x]);

/** Each gives the lower and the upper half of `a * b`. */
export const SPELLINGS: Record<string, (a: Expression, b: Expression) => [Expression, Expression]> = {
  "two running sums, as compiler-rt": (a, b) => {
    const least = mul(masked(b), masked(a));
    const first = add(high(least), mul(masked(b), high(a)));
    const second = add(masked(first), mul(high(b), masked(a)));
    return [["or", up(second), masked(least)], add(mul(high(b), high(a)), high(first), high(second))];
  },
  "sums that wrap, as Rust": (a, b) => {
    const [least, across] = [mul(masked(b), masked(a)), mul(high(b), masked(a))];
    const middle = add(across, mul(masked(b), high(a)));
    const lower = add(least, up(middle));
    const carried: Expression = ["or", up(["lt_u", middle, across]), high(middle)];
    return [lower, add(mul(high(b), high(a)), carried, ["lt_u", lower, least])];
  },
  "a plain lower half, as Go": (a, b) => {
    const first = add(mul(high(a), masked(b)), high(mul(masked(a), masked(b))));
    const second = add(mul(masked(a), high(b)), masked(first));
    return [mul(a, b), add(mul(high(a), high(b)), high(first), high(second))];
  },
  "a middle column, through i32": (a, b) => {
    const [least, left, right] = [mul(wrapped(a), wrapped(b)), mul(high(a), wrapped(b)), mul(wrapped(a), high(b))];
    const middle = add(high(least), wrapped(left), wrapped(right));
    return [add(up(middle), wrapped(least)), add(high(left), high(middle), high(right), mul(high(a), high(b)))];
  },
  "a carry that is chosen": (a, b) => {
    const [least, across] = [mul(masked(a), masked(b)), mul(masked(a), high(b))];
    const middle = add(add(mul(high(a), masked(b)), high(least)), across);
    const carry: Expression = ["select", 1n << 32n, 0n, ["gt_u", across, middle]];
    return [["or", masked(least), up(middle)], add(mul(high(a), high(b)), carry, high(middle))];
  },
};

const OTHER_INSTRUCTIONS = {
  add: ["or", "sub"],
  or: ["add", "and"],
  mul: ["add"],
  and: ["or"],
  shl: ["rotl"],
  shr_u: ["shr_s"],
  lt_u: ["le_u", "lt_s", "gt_u"],
  gt_u: ["ge_u", "lt_u"],
};

/** All expressions that differ from one in a single place. */
export function nearMissesOf(expression: Expression): Expression[] {
  if (typeof expression === "string") return [expression === "a" ? "b" : "a"];
  if (typeof expression === "bigint") return [expression - 1n, expression * 2n + 1n];
  const [instruction, ...inputs] = expression;
  const replaced = (OTHER_INSTRUCTIONS[instruction] ?? []).map((other) => [other, ...inputs]);
  const bypassed = instruction.endsWith("t_u") ? [] : inputs.slice(0, 2);
  const deeper = inputs.flatMap((input, i) => nearMissesOf(input).map((miss) => expression.with(i + 1, miss)));
  return [...replaced, ...bypassed, ...deeper];
}

const signed = (x: bigint) => BigInt.asIntN(64, x);
const MEANINGS: Record<string, (...inputs: bigint[]) => bigint | boolean> = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  shl: (x, y) => x << (y & 63n),
  rotl: (x, y) => (x << (y & 63n)) | (x >> (64n - (y & 63n))),
  shr_u: (x, y) => x >> (y & 63n),
  shr_s: (x, y) => signed(x) >> (y & 63n),
  lt_u: (x, y) => x < y,
  le_u: (x, y) => x <= y,
  gt_u: (x, y) => x > y,
  ge_u: (x, y) => x >= y,
  lt_s: (x, y) => signed(x) < signed(y),
  wrap: (x) => x & MASK,
  select: (x, y, condition) => (condition ? x : y),
};

export function evaluate(expression: Expression, locals: Record<string, bigint>): bigint {
  if (typeof expression === "string") return locals[expression];
  if (typeof expression === "bigint") return BigInt.asUintN(64, expression);
  const [instruction, ...inputs] = expression;
  return BigInt.asUintN(64, BigInt(MEANINGS[instruction](...inputs.map((input) => evaluate(input, locals)))));
}

export function watOf(expression: Expression): string {
  if (typeof expression === "string") return `(local.get $${expression})`;
  if (typeof expression === "bigint") return `(i64.const ${expression})`;
  const [instruction, ...inputs] = expression;
  const [x, y, z] = inputs.map(watOf);
  if (instruction === "wrap") return `(i64.extend_i32_u (i32.wrap_i64 ${x}))`;
  if (instruction === "select") return `(select ${x} ${y} (i32.wrap_i64 ${z}))`;
  const plain = `(i64.${instruction} ${x} ${y ?? ""})`;
  return /^[lg][te]_/.test(instruction) ? `(i64.extend_i32_u ${plain})` : plain;
}

/** The instructions for several expressions, which keep each part in a local as a compiler would. */
export function sharedWatOf(expressions: Expression[]): string {
  const names = new Map<Expression, string>();
  const steps: string[] = [];
  function name(expression: Expression): Expression {
    if (!Array.isArray(expression)) return expression;
    const flat = [expression[0], ...expression.slice(1).map(name)] as Expression;
    const text = watOf(flat);
    if (!names.has(text)) steps.push(`(local.set $t${names.size} ${text})`);
    if (!names.has(text)) names.set(text, `t${names.size}`);
    return names.get(text);
  }
  const results = expressions.map((expression) => watOf(name(expression)));
  return [...[...names.values()].map((local) => `(local $${local} i64)`), ...steps, ...results].join(" ");
}
