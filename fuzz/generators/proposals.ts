// The loops of arithmetic.ts, with all of threads, wide arithmetic and custom page sizes that one thread decides alone.

import { Choices, type NumericType } from "#samples";
import { ArithmeticWriter, MEMORY_BYTES, NARROW_WIDTHS, programFrom } from "./arithmetic.js";
import type { Program } from "./program.js";

const MODIFICATIONS = ["add", "sub", "and", "or", "xor", "xchg", "cmpxchg"];
const WIDE_LOCALS = ["$i640", "$i641"];

interface Memory {
  index: number;
  isWide: boolean;
  isShared: boolean;
  hasBytePages: boolean;
}

class ProposalWriter extends ArithmeticWriter {
  private readonly declared: Memory[] = [false, this.choices.oneIn(2)].map((isWide, index) => ({
    index,
    isWide,
    isShared: this.choices.oneIn(2),
    hasBytePages: this.choices.oneIn(2),
  }));

  protected override memories(): string {
    const declare = ({ isWide, isShared, hasBytePages }: Memory): string => {
      const size = MEMORY_BYTES + this.choices.below(12);
      const limits = hasBytePages ? `${size} ${size + this.choices.below(24)}` : "1 2";
      return `(memory ${isWide ? "i64" : ""} ${limits} ${isShared ? "shared" : ""} ${hasBytePages ? "(pagesize 1)" : ""})`;
    };
    return this.declared.map(declare).join(" ");
  }

  protected override statement(): string {
    return this.choices.weighted([
      [8, () => super.statement()],
      [8, () => this.wideStatement()],
      [6, () => this.access(this.choices.pick(["i32", "i64"]))],
      [2, () => this.waitOrNotify()],
      [1, () => this.growth()],
    ]);
  }

  /** Atomic accesses overlap the plain ones around them. */
  protected override access(type: NumericType): string {
    const { choices } = this;
    if (type[0] === "f" || choices.oneIn(3)) return super.access(type);
    if (choices.oneIn(16)) return "(atomic.fence)";
    const width = choices.pick(["", ...NARROW_WIDTHS[type]]);
    const unsigned = width && "_u";
    const place = this.atomicPlace(this.someMemory(), Number(width || type.slice(1)) / 8);
    const load = `(${type}.atomic.load${width}${unsigned} ${place})`;
    if (choices.oneIn(5)) return `(${type}.atomic.store${width} ${place} ${this.expression(type, 1)})`;
    const name = choices.pick(MODIFICATIONS);
    // Bits above the width must not spoil a match.
    const matching = `(${type}.xor ${load} (${type}.shl ${this.expression(type, 0)} (${type}.const ${width || 0})))`;
    const expected = name === "cmpxchg" ? choices.pick([load, matching, this.expression(type, 0)]) : "";
    const modification = `(${type}.atomic.rmw${width}.${name}${unsigned} ${place} ${expected} ${this.expression(type, 1)})`;
    const value = choices.oneIn(5) ? load : modification;
    return choices.oneIn(3) ? `(drop ${value})` : this.observe(type, value);
  }

  private someMemory(): Memory {
    return this.declared[Number(this.choices.oneIn(4))] as Memory;
  }

  private atomicPlace({ index, isWide }: Memory, bytes: number): string {
    // A trap hides the rest of the turns.
    const mask = this.choices.oneIn(100) ? -1 : -bytes;
    const skew = this.choices.oneIn(4) ? this.choices.below(bytes) : 0;
    const at = `(i32.sub (i32.and (local.get $at) (i32.const ${mask})) (i32.const ${skew}))`;
    return `${index} offset=${(this.offset & -bytes) + skew} ${isWide ? `(i64.extend_i32_u ${at})` : at}`;
  }

  private waitOrNotify(): string {
    const { choices } = this;
    const memory = this.someMemory();
    if (!choices.oneIn(memory.isShared ? 1 : 16) || choices.oneIn(4))
      return this.observe("i32", `(memory.atomic.notify ${this.atomicPlace(memory, 4)} ${this.expression("i32", 0)})`);
    const [type, bits] = choices.oneIn(2) ? (["i32", 32] as const) : (["i64", 64] as const);
    const place = this.atomicPlace(memory, bits / 8);
    const expected = choices.oneIn(2) ? `(${type}.load ${place})` : this.expression(type, 0);
    return this.observe("i32", `(memory.atomic.wait${bits} ${place} ${expected} (i64.const 0))`);
  }

  private growth(): string {
    const { index, isWide } = this.someMemory();
    const type = isWide ? "i64" : "i32";
    const grow = `(memory.grow ${index} (${type}.const ${this.choices.pick([0, 1, 1, 3, -1])}))`;
    return this.observe(type, `(${type}.add ${grow} (memory.size ${index}))`);
  }

  /** Either half may go unused, or into the operands of what follows. */
  private wideStatement(): string {
    const take = (): string => this.choices.pick(["(drop)", `(local.set ${this.local("i64")})`, "(local.set $i642)"]);
    const halves = this.choices.oneIn(3)
      ? `${take()} ${take()}`
      : WIDE_LOCALS.map((name) => `(local.set ${name})`).join(" ");
    const observed = [...WIDE_LOCALS, "$i642"].map((name) => this.observe("i64", `(local.get ${name})`));
    return `${this.wide(2)} ${halves} ${observed.join(" ")}`;
  }

  /** Leaves the low half and the high one. */
  private wide(depth: number): string {
    const { choices } = this;
    const word = (): string => this.expression("i64", Number(choices.oneIn(4)));
    const operand = (): string =>
      depth > 0 && choices.oneIn(3) ? this.wide(depth - 1) : `${word()} ${choices.oneIn(3) ? "(i64.const 0)" : word()}`;
    if (choices.oneIn(3)) return `(i64.mul_wide_${choices.pick(["s", "u"])} ${word()} ${word()})`;
    if (choices.oneIn(4)) return this.spelledOut(word);
    return `(i64.${choices.pick(["add", "sub"])}128 ${operand()} ${operand()})`;
  }

  /** As producers write a carry without the proposal, or nearly so: selection looks for this shape. */
  private spelledOut(word: () => string): string {
    const { choices } = this;
    const op = `i64.${choices.pick(["add", "sub"])}`;
    const [a, b, low] = [...WIDE_LOCALS, "$i642"].map((name) => `(local.get ${name})`) as [string, string, string];
    const test = `(i64.${choices.pick(["lt_u", "lt_u", "gt_u", "le_u", "lt_s"])} ${choices.pick([low, a])} ${choices.pick([a, b, low])})`;
    const rest = choices.pick([low, word(), `(${op} ${word()} ${choices.pick([low, word()])})`]);
    return `(local.tee $i642 (${op} ${a} ${b})) (${op} ${rest} (i64.extend_i32_u ${test}))`;
  }
}

/** V8 has only one of the three. */
export async function proposalProgram(seed: number): Promise<Program> {
  return { ...(await programFrom(new ProposalWriter(new Choices(seed)))), judges: "wasmtime" };
}
