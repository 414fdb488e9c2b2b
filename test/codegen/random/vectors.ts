// Random programs on vectors: every deterministic SIMD instruction, under enough pressure to spill, in loops and
// branches, and across calls, tail calls and exceptions.

import type { Invocation } from "../v8";
import type { Choices } from "./choices";

/** More than either target has registers. */
const LOCALS = 36;
/** More than either target passes in registers. */
const ARGUMENTS = 11;
const RESULTS = 6;
const PAGE_BYTES = 65536;
/** The accesses stay within so many bytes of the memory's end, where one that reads too much traps. */
const WINDOW = 64;

const named = (shapes: string, names: string) =>
  shapes.split(" ").flatMap((shape) => names.split(" ").map((name) => `${shape}.${name}`));
const signed = (names: string[]) => names.flatMap((name) => [`${name}_s`, `${name}_u`]);
const widening = (name: string, from: string, to: string) =>
  signed(named(to, `${name}_low_${from} ${name}_high_${from}`));

const INTEGERS = "i8x16 i16x8 i32x4 i64x2";
const FLOATS = "f32x4 f64x2";
const WIDENINGS = [
  ["i8x16", "i16x8"],
  ["i16x8", "i32x4"],
  ["i32x4", "i64x2"],
];
const UNARY = [
  "v128.not",
  "i8x16.popcnt",
  ...named(`${INTEGERS} ${FLOATS}`, "abs neg"),
  ...named(FLOATS, "sqrt ceil floor trunc nearest"),
  ...WIDENINGS.flatMap(([from, to]) => widening("extend", from, to)),
  ...signed(["i16x8.extadd_pairwise_i8x16", "i32x4.extadd_pairwise_i16x8", "i32x4.trunc_sat_f32x4"]),
  ...signed(["f32x4.convert_i32x4", "f64x2.convert_low_i32x4"]),
  ...named("i32x4", "trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero"),
  "f32x4.demote_f64x2_zero",
  "f64x2.promote_low_f32x4",
];
const BINARY = [
  ...named("v128", "and andnot or xor"),
  ...named(`${INTEGERS} ${FLOATS}`, "add sub eq ne"),
  ...named(`i16x8 i32x4 i64x2 ${FLOATS}`, "mul"),
  ...named(FLOATS, "div min max pmin pmax lt gt le ge"),
  ...signed(named("i8x16 i16x8 i32x4", "lt gt le ge min max")),
  ...named("i64x2", "lt_s gt_s le_s ge_s"),
  ...named("i8x16 i16x8", "add_sat_s add_sat_u sub_sat_s sub_sat_u avgr_u"),
  ...WIDENINGS.flatMap(([from, to]) => widening("extmul", from, to)),
  ...signed(["i8x16.narrow_i16x8", "i16x8.narrow_i32x4"]),
  "i8x16.swizzle",
  "i16x8.q15mulr_sat_s",
  "i32x4.dot_i16x8_s",
];
const SHIFTS = named(INTEGERS, "shl shr_s shr_u");
const TESTS = ["v128.any_true", ...named(INTEGERS, "all_true bitmask")];
/** The instruction and the bytes that it reads. */
const LOADS: [string, number][] = [
  ["load", 16],
  ...signed(["load8x8", "load16x4", "load32x2"]).map((name): [string, number] => [name, 8]),
  ...[1, 2, 4, 8].map((bytes): [string, number] => [`load${8 * bytes}_splat`, bytes]),
  ["load32_zero", 4],
  ["load64_zero", 8],
];
/** The shape, its lanes, and the conversions of a lane from and to an i32. */
const SHAPES: [string, number, (value: string) => string, (lane: string) => string][] = [
  ["i8x16", 16, String, String],
  ["i16x8", 8, String, String],
  ["i32x4", 4, String, String],
  ["i64x2", 2, (value) => `(i64.extend_i32_s ${value})`, (lane) => `(i32.wrap_i64 ${lane})`],
  ["f32x4", 4, (value) => `(f32.convert_i32_s ${value})`, (lane) => `(i32.reinterpret_f32 ${lane})`],
  ["f64x2", 2, (value) => `(f64.convert_i32_s ${value})`, (lane) => `(i32.trunc_sat_f64_s ${lane})`],
];
const EDGES = [0, 1, -1, 0x7fff_ffff, 0x8000_0000, 0x8000_8000, 0x7f80_0000, 0x4f00_0000, 0x4f80_0000, 0x41e0_0000];

const sequence = (length: number) => Array.from({ length }, (_, index) => index);
const vectors = (count: number) => " v128".repeat(count);

class Generator {
  private loopDepth = 0;

  constructor(private readonly choices: Choices) {}

  statements(count: number, depth: number): string {
    return this.choices.list(count, () => this.statement(depth)).join("\n");
  }

  constant(): string {
    const { choices } = this;
    const word = () => (choices.oneIn(2) ? choices.pick(EDGES) : choices.below(2 ** 32));
    const first = word();
    return `(v128.const i32x4 ${choices.list(4, choices.oneIn(3) ? () => first : word).join(" ")})`;
  }

  private statement(depth: number): string {
    const { choices } = this;
    const body = () => this.statements(1 + choices.below(4), depth - 1);
    const setResults = () => choices.list(RESULTS, () => `(local.set ${this.local()})`).join(" ");
    const nests = depth > 0 ? 2 : 0;
    return choices.weighted([
      [12, () => `(local.set ${this.local()} ${this.vector(3)})`],
      [1, () => `(global.set $global ${this.vector(1)})`],
      [1, () => `(v128.store ${this.address(16)} ${this.vector(2)})`],
      [2, () => this.laneAccess("store", 2)],
      [1, () => `(call $forward ${choices.list(ARGUMENTS, () => this.vector(0)).join(" ")}) ${setResults()}`],
      [1, () => this.rotation()],
      [nests, () => `(if ${this.scalar(2)} (then ${body()}) (else ${body()}))`],
      [nests, () => this.loop(body)],
      [
        nests / 2,
        () =>
          `try ${body()} (call $raise ${this.vector(1)} ${this.scalar(1)}) catch $tag (local.set ${this.local()}) end`,
      ],
    ]);
  }

  /** In a loop this makes a cycle of phis. */
  private rotation(): string {
    const locals = this.choices.list(2 + this.choices.below(LOCALS), () => this.local());
    return [...locals.map((local) => `(local.get ${local})`), ...locals.map((local) => `(local.set ${local})`)].join(
      " ",
    );
  }

  private loop(body: () => string): string {
    const counter = `$counter${this.loopDepth++}`;
    const again = `(br_if 0 (local.tee ${counter} (i32.sub (local.get ${counter}) (i32.const 1))))`;
    const text = `(local.set ${counter} (i32.const 3)) (loop ${body()} ${again})`;
    this.loopDepth--;
    return text;
  }

  private vector(depth: number): string {
    const { choices } = this;
    const operand = () => this.vector(choices.below(depth));
    if (depth === 0) {
      const [load, bytes] = choices.oneIn(2) ? LOADS[0] : choices.pick(LOADS);
      return choices.weighted([
        [8, () => `(local.get ${this.local()})`],
        [2, () => this.constant()],
        [1, () => "(v128.const i64x2 0 0)"],
        [1, () => "(global.get $global)"],
        [4, () => `(v128.${load} ${this.address(bytes)})`],
      ]);
    }
    const [shape, lanes, toLane] = choices.pick(SHAPES);
    return choices.weighted([
      [5, () => withoutNans(choices.pick(UNARY), operand())],
      [12, () => withoutNans(choices.pick(BINARY), `${operand()} ${operand()}`)],
      [3, () => `(${choices.pick(SHIFTS)} ${operand()} ${this.scalar(choices.below(depth))})`],
      [6, () => `(i8x16.shuffle ${this.mask().join(" ")} ${operand()} ${operand()})`],
      [1, () => `(v128.bitselect ${operand()} ${operand()} ${operand()})`],
      [1, () => `(select ${operand()} ${operand()} ${this.scalar(depth)})`],
      [1, () => `(${shape}.splat ${toLane(this.scalar(depth - 1))})`],
      [1, () => `(${shape}.replace_lane ${choices.below(lanes)} ${operand()} ${toLane(this.scalar(depth - 1))})`],
      [1, () => this.laneAccess("load", depth - 1)],
    ]);
  }

  private scalar(depth: number): string {
    const { choices } = this;
    if (depth === 0) return choices.oneIn(3) ? "(local.get $seed)" : `(i32.const ${choices.below(70)})`;
    const [shape, lanes, , fromLane] = choices.pick(SHAPES);
    const extract = `${shape}.extract_lane${lanes > 4 ? choices.pick(["_s", "_u"]) : ""}`;
    return choices.weighted([
      [2, () => `(${choices.pick(TESTS)} ${this.vector(depth - 1)})`],
      [1, () => `(i32.eqz (${choices.pick(TESTS)} ${this.vector(depth - 1)}))`],
      [2, () => fromLane(`(${extract} ${choices.below(lanes)} ${this.vector(depth - 1)})`)],
    ]);
  }

  /** Mostly what some instruction does, at times with one lane amiss. */
  private mask(): number[] {
    const { choices } = this;
    const size = choices.pick([1, 2, 4, 8]);
    const count = 16 / size;
    const [start, half, flipped] = [choices.below(2 * count), choices.below(2), 2 ** choices.below(4) - 1];
    const lanes = sequence(count).map(
      choices.pick<(i: number) => number>([
        () => choices.below(2 * count),
        () => start * half,
        (i) => start + i,
        (i) => i ^ flipped,
        (i) => i + count * choices.below(2),
        (i) => 2 * i + half,
        (i) => ((i + half * count) >> 1) + (i & 1) * count,
        (i) => (i & ~1) + half + (i & 1) * count,
        (i) => choices.below(count) + (2 * i >= count ? count : 0),
      ]),
    );
    if (choices.oneIn(6)) lanes[choices.below(count)] = choices.below(2 * count);
    const [swap, kept] = [count * choices.below(2), choices.oneIn(4) ? count : 2 * count];
    return lanes.flatMap((lane) => sequence(size).map((byte) => ((lane % kept) ^ swap) * size + byte));
  }

  private laneAccess(kind: "load" | "store", depth: number): string {
    const bytes = this.choices.pick([1, 2, 4, 8]);
    return `(v128.${kind}${8 * bytes}_lane ${this.choices.below(16 / bytes)} ${this.address(bytes)} ${this.vector(depth)})`;
  }

  private address(bytes: number): string {
    const address = PAGE_BYTES - bytes - (this.choices.oneIn(2) ? 0 : this.choices.below(WINDOW - bytes));
    return this.choices.oneIn(2) ? `(i32.const ${address})` : `(i32.add (local.get $zero) (i32.const ${address}))`;
  }

  private local(): string {
    return `$v${this.choices.below(LOCALS)}`;
  }
}

/** Engines may differ in the bits of a NaN that arithmetic makes, so those lanes become zero. */
function withoutNans(instruction: string, operands: string): string {
  const [, shape] = /^(f\d+x\d)\.(?!abs|neg|pm|eq|ne$|[lg][te]$|convert)/.exec(instruction) ?? [];
  if (!shape) return `(${instruction} ${operands})`;
  return `(v128.and (local.tee $float (${instruction} ${operands})) (${shape}.eq (local.get $float) (local.get $float)))`;
}

export function vectorProgram(choices: Choices): { module: string; invocations: Invocation[] } {
  const generator = new Generator(choices);
  const signature = `(param${vectors(ARGUMENTS)}) (result${vectors(RESULTS)})`;
  const parameters = (count: number) => choices.list(count, () => `(local.get ${choices.below(ARGUMENTS)})`).join(" ");
  const bytes = choices.list(WINDOW, () => `\\${choices.below(256).toString(16).padStart(2, "0")}`).join("");
  const seeded = (i: number) =>
    `(local.set $v${i} (i32x4.mul ${generator.constant()} (i32x4.splat (local.get $seed))))`;
  const digested = [
    ...sequence(LOCALS).map((i) => `(local.get $v${i})`),
    ...sequence(WINDOW / 16).map((i) => `(v128.load (i32.const ${PAGE_BYTES - WINDOW + 16 * i}))`),
  ];
  const module = `(module
    (memory 1) (data (i32.const ${PAGE_BYTES - WINDOW}) "${bytes}")
    (global $global (mut v128) ${generator.constant()})
    (tag $tag (param v128))
    (table funcref (elem $pick $forward))
    (func $raise (param v128 i32) (if (i32.and (local.get 1) (i32.const 1)) (then (throw $tag (local.get 0)))))
    (func $pick ${signature} ${parameters(RESULTS)})
    (func $forward ${signature} (return_call_indirect ${signature} ${parameters(ARGUMENTS)} (i32.const 0)))
    (func (export "run") (param $seed i32) (param $zero i32) (result i64 i64)
      (local $float v128) (local $counter0 i32) (local $counter1 i32)
      ${sequence(LOCALS)
        .map((i) => `(local $v${i} v128)`)
        .join(" ")}
      ${sequence(LOCALS - 2)
        .map(seeded)
        .join("\n")}
      ${generator.statements(25, 2)}
      (global.get $global)
      ${digested.map((value) => `(i64x2.mul (v128.const i64x2 0x9e3779b97f4a7c15 31)) (i64x2.add ${value})`).join("\n")}
      (i64x2.extract_lane 0 (local.tee $float)) (i64x2.extract_lane 1 (local.get $float))))`;
  return { module, invocations: choices.list(4, () => ["run", choices.below(2 ** 32) | 0, 0]) };
}
