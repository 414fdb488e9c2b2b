// Small modules that are dense in what the folder, the passes on ranges and loads, and the encoders decide by:
// constants at edges, tests of one value, accesses that overlap. Each function is a loop over a table of operands that
// lie around the module's constants, so that one compilation meets both sides of most edges.

import { bitsOf, Choices, type NumericType, OPERATORS, type Operator } from "#samples";
import { library } from "../../host/node/library.js";
import { edgyFloat, edgyInteger } from "./numbers.js";
import { entropy, type Program } from "./program.js";

const FUNCTIONS = 2;
const TURNS = 64;
/** The table has so many integers, and behind them as many floats. */
const OPERANDS = 16;
export const MEMORY_BYTES = 65536;
const LOCALS_PER_TYPE = 2;
const TYPES: NumericType[] = ["i32", "i64", "f32", "f64"];
const USUAL_TYPES: NumericType[] = [...TYPES, "i32", "i32", "i64", "i64"];
const CONDITIONS = ["eq", "ne", "lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u"];
export const NARROW_WIDTHS: Record<NumericType, string[]> = {
  i32: ["8", "16"],
  i64: ["8", "16", "32"],
  f32: [],
  f64: [],
};
const MASKS = [1, 7, 31, 63, 0x7f, 0xff, 0x7fff, 0xffff, 0x7fff_ffff, 0xffff_ffff];
/** Just below where an offset needs a longer encoding. */
const OFFSETS = [0, 0, 0, 120, 250, 4090, 32760];
/** Each level of a condition's loops counts in a local of its own. */
const SPINS = ["$spin0", "$spin1", "$spin2"];
const PREDICATE =
  "(func $both (param i32 i32) (result i32) (if (local.get 0) (then (return (local.get 1)))) (i32.const 0))";

const isFloat = (type: NumericType): boolean => type[0] === "f";
const stringOf = ({ buffer }: ArrayBufferView): string => Buffer.from(buffer).toString("hex").replace(/../g, "\\$&");
const widthOf = (type: NumericType): number => Number(type.slice(1));
/** Comparisons and conversions would crowd the others out. */
const weightOf = ({ name, operands, result }: Operator): number =>
  /\.(and|add|sh[lr])/.test(name)
    ? 8
    : (operands[0] === result && !/\.(eq|ne$|[lg][te])/.test(name)) || /wrap|extend/.test(name)
      ? 4
      : 1;
const OPERATORS_BY_RESULT = Object.fromEntries(
  TYPES.map((type) => [
    type,
    OPERATORS.filter(({ result }) => result === type).flatMap((operator) => Array(weightOf(operator)).fill(operator)),
  ]),
) as Record<NumericType, Operator[]>;

export class ArithmeticWriter {
  /** Tests and operands both cluster around these. */
  private readonly pivots: bigint[];
  protected offset = 0;

  constructor(protected readonly choices: Choices) {
    this.pivots = choices.list(2, () => edgyInteger(choices, choices.pick([32, 64])));
  }

  module(): string {
    const { choices } = this;
    const integer = (): bigint =>
      choices.oneIn(3) ? this.nearPivot() : choices.oneIn(8) ? 0n : edgyInteger(choices, choices.pick([32, 64, 64]));
    const table = [
      BigInt64Array.from(choices.list(OPERANDS, integer)),
      Float64Array.from(choices.list(OPERANDS, () => edgyFloat(choices))),
    ];
    const data = table.map(stringOf).join("");
    const functions = [...Array.from({ length: FUNCTIONS }, (_, i) => this.function(`${i}`)), PREDICATE];
    return `(module ${this.memories()} (data (i32.const 0) "${data}") (global (mut i64) (i64.const 0)) ${functions.join("\n")})`;
  }

  /** The first has at least `MEMORY_BYTES`. */
  protected memories(): string {
    return "(memory 1)";
  }

  private function(name: string): string {
    const { choices } = this;
    this.offset = choices.pick(OFFSETS);
    // Some functions walk off the memory's end in their last turns.
    const start = choices.oneIn(4) ? MEMORY_BYTES - this.offset - TURNS - choices.below(8) : 16 * OPERANDS;
    const locals = TYPES.flatMap((type) =>
      Array.from({ length: LOCALS_PER_TYPE + 1 }, (_, i) => `(local $${type}${i} ${type})`),
    );
    const operands = TYPES.flatMap((type) =>
      Array.from({ length: LOCALS_PER_TYPE }, (_, i) => `(local.set $${type}${i} ${this.operand(type, i)})`),
    );
    const first = start + this.offset;
    const content = entropy(choices, Math.min(TURNS + 16, MEMORY_BYTES - first));
    return `(data (i32.const ${first}) "${stringOf(content)}")
    (func (export "${name}") (local $at i32) (local $turn i32) (local $hash i64) ${locals.join(" ")}
      ${SPINS.map((spin) => `(local ${spin} i32)`).join(" ")}
      (local.set $at (i32.const ${start}))
      (loop ${operands.join(" ")}
        ${choices.list(3 + choices.below(6), () => this.statement()).join("\n")}
        (global.set 0 (i64.add (global.get 0) (local.get $hash)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br_if 0 (i32.ne (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (i32.const ${TURNS})))))`;
  }

  /** The two locals of a type go through the table at different paces. */
  private operand(type: NumericType, index: number): string {
    const turn =
      index === 0 ? "(i32.shl (local.get $turn) (i32.const 3))" : "(i32.mul (local.get $turn) (i32.const 26))";
    const address = `offset=${isFloat(type) ? 8 * OPERANDS : 0} (i32.and ${turn} (i32.const ${8 * (OPERANDS - 1)}))`;
    return type === "f32" ? `(f32.demote_f64 (f64.load ${address}))` : `(${type}.load ${address})`;
  }

  protected statement(): string {
    const { choices } = this;
    const type = choices.pick(USUAL_TYPES);
    return choices.weighted([
      [6, () => this.observe(type, this.operation(type, 2 + choices.below(2)))],
      [1, () => `(local.set ${this.local(type)} ${this.operation(type, 2)})`],
      [1, () => this.tests(choices.pick(["i32", "i64"]))],
      [
        1,
        () =>
          choices
            .list(2 + choices.below(5), () => this.access(choices.oneIn(4) ? choices.pick(TYPES) : type))
            .join(" "),
      ],
    ]);
  }

  protected observe(type: NumericType, value: string): string {
    return `(local.set $hash (i64.add (i64.rotl (local.get $hash) (i64.const 7)) ${bitsOf(type, this.settled(type, value))}))`;
  }

  /** Engines differ in the bits of a NaN. */
  private settled(type: NumericType, value: string): string {
    if (!isFloat(type)) return value;
    const scratch = `$${type}${LOCALS_PER_TYPE}`;
    return `(select (local.tee ${scratch} ${value}) (${type}.const 7) (${type}.eq (local.get ${scratch}) (local.get ${scratch})))`;
  }

  /** Nested and successive tests of one value. */
  private tests(type: NumericType): string {
    const { choices } = this;
    const [local, pivot] = [this.local(type), choices.pick(this.pivots)];
    const nest = (depth: number): string => {
      const bound = BigInt.asIntN(widthOf(type), pivot + BigInt(choices.below(3) - 1));
      const plain = `(${type}.${choices.pick(CONDITIONS)} (local.get ${local}) (${type}.const ${bound}))`;
      const test = choices.oneIn(3) ? this.shortCircuit(plain, SPINS.length - 1) : plain;
      const inner = (): string => (depth > 0 && !choices.oneIn(4) ? nest(depth - 1) : "");
      const mark = `(local.set $hash (i64.add (local.get $hash) (i64.const ${choices.below(2 ** 20)})))`;
      if (choices.oneIn(4)) return `(block (br_if 0 ${test}) ${mark} ${inner()})`;
      return `(if ${test} (then ${mark} ${inner()}) (else ${inner()}))`;
    };
    const first = choices.oneIn(3) ? `(local.set ${local} ${this.operation(type, 1)})` : "";
    return `${first} ${nest(1 + choices.below(2))} ${nest(0)}`;
  }

  /** A condition that some paths decide early, with effects on the others. */
  private shortCircuit(first: string, depth: number): string {
    const { choices } = this;
    const decided = `(i32.const ${choices.below(3)})`;
    const rest = `${choices.oneIn(2) ? this.access("i32") : ""} ${this.operation("i32", 1)}`;
    const again = `(i32.and (local.tee ${SPINS[depth]} (i32.add (local.get ${SPINS[depth]}) (i32.const 1))) (i32.const 3))`;
    const joined = choices.pick([
      `(if (result i32) ${first} (then ${rest}) (else ${decided}))`,
      `(if (result i32) ${first} (then ${decided}) (else ${rest}))`,
      `(block (result i32) (loop (drop (br_if 1 ${decided} ${first})) (br_if 0 ${again})) ${rest})`,
      `(call $both ${first} (i32.and (local.get $turn) (i32.const 5)))`,
    ]);
    const test = choices.oneIn(3) ? `(i32.eqz ${joined})` : joined;
    return depth > 0 && choices.oneIn(2) ? this.shortCircuit(test, depth - 1) : test;
  }

  protected access(type: NumericType): string {
    const { choices } = this;
    if (choices.oneIn(2)) return this.observe(type, this.load(type));
    return `(${type}.store${choices.pick(["", ...NARROW_WIDTHS[type]])} ${this.place()} ${this.settled(type, this.expression(type, 1))})`;
  }

  private load(type: NumericType): string {
    const width = this.choices.pick(["", "", ...NARROW_WIDTHS[type]]);
    return `(${type}.load${width && width + this.choices.pick(["_s", "_u"])} ${this.place()})`;
  }

  private place(): string {
    return `offset=${this.offset + this.choices.pick([0, 0, 0, 0, 1, 2, 4, 7, 8])} (local.get $at)`;
  }

  protected expression(type: NumericType, depth: number): string {
    const { choices } = this;
    // What the compiler knows of an operand's bits decides many of its rules.
    if (!isFloat(type) && choices.oneIn(6)) {
      return `(${type}.and ${this.expression(type, depth)} (${type}.const ${choices.pick(MASKS)}))`;
    }
    if (depth > 0 && !choices.oneIn(4)) return this.operation(type, depth);
    return choices.oneIn(8)
      ? this.load(type)
      : choices.oneIn(8)
        ? this.constant(type)
        : `(local.get ${this.local(type)})`;
  }

  private operation(type: NumericType, depth: number): string {
    const { choices } = this;
    const next = (of: NumericType): string => this.expression(of, depth - 1);
    if (choices.oneIn(16)) return `(select ${next(type)} ${this.constant(type)} ${next("i32")})`;
    const { name, operands } = choices.pick(OPERATORS_BY_RESULT[type]);
    const [from, second] = operands as [NumericType, NumericType?];
    if (/reinterpret_f/.test(name)) return `(${name} ${this.settled(from, next(from))})`;
    // A trap hides the rest of the turns.
    const mayTrap = choices.oneIn(16);
    if (!second) return `(${mayTrap ? name : name.replace("trunc_f", "trunc_sat_f")} ${next(from)})`;
    let right = choices.oneIn(2) ? this.constant(from) : next(from);
    if (/copysign/.test(name)) right = this.settled(from, right);
    if (/div_|rem_/.test(name) && !mayTrap) right = `(${from}.or ${right} (${from}.const ${1 << choices.below(3)}))`;
    return `(${name} ${next(from)} ${right})`;
  }

  private constant(type: NumericType): string {
    const { choices } = this;
    if (!isFloat(type)) {
      const value = choices.oneIn(8) ? this.nearPivot() : edgyInteger(choices, widthOf(type));
      return `(${type}.const ${BigInt.asIntN(widthOf(type), value)})`;
    }
    const value = edgyFloat(choices);
    return `(${type}.const ${Object.is(value, -0) ? "-0" : `${value}`.replace("Infinity", "inf").toLowerCase()})`;
  }

  private nearPivot(): bigint {
    return this.choices.pick(this.pivots) + BigInt(this.choices.below(3) - 1);
  }

  protected local(type: NumericType): string {
    return `$${type}${this.choices.below(LOCALS_PER_TYPE)}`;
  }
}

export function arithmeticProgram(seed: number): Promise<Program> {
  return programFrom(new ArithmeticWriter(new Choices(seed)));
}

export async function programFrom(writer: ArithmeticWriter): Promise<Program> {
  const binary = (await library.textParser()).parse(writer.module());
  return { binary, invocations: Array.from({ length: FUNCTIONS }, (_, i) => [`${i}`]) };
}
