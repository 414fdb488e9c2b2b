// The shapes that the optimizer looks for, which chance alone would seldom make, among the other random statements.

import { range, type Type } from "../numeric";
import { SMALL_FUNCTION_COUNT } from "./small-functions";
import { countDown, DEEPEST_LOOP, Statements } from "./statements";

const CONDITIONS = ["eq", "ne", "lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u"];

export class Idioms extends Statements {
  statement(depth: number): string {
    const { choices, loopDepth } = this;
    if (this.budget <= 0 || !choices.oneIn(3)) return super.statement(depth);
    this.budget--;
    const mayLoop = loopDepth < DEEPEST_LOOP;
    return choices.weighted([
      [mayLoop && depth > 0 ? 4 : 0, () => this.dispatch(depth - 1)],
      [mayLoop ? 4 : 0, () => this.smallLoop()],
      [3, () => `${this.smallCall()} ${this.mixInto("i32")}`],
      [3, () => this.accesses(2 + choices.below(7), this.pointers())],
      [3, () => this.comparisons()],
    ]);
  }

  /** What Go makes of `goto`. It is entered at any case, and only jumps backwards count down. */
  private dispatch(depth: number): string {
    const { choices } = this;
    const [counter, next] = [`$turns${this.loopDepth}`, `$case${this.loopDepth}`];
    const count = 2 + choices.below(5);
    const anyCase = () => `(i32.and ${this.expression("i32", 1)} (i32.const 7))`;
    const first = choices.oneIn(4) ? `(i32.const ${choices.below(count)})` : anyCase();
    const loop = this.within({ types: [], counter }, (name) => {
      const jump = (from: number) => {
        const target = choices.below(count + 1);
        const isComputed = choices.oneIn(10);
        const go = `(local.set ${next} ${isComputed ? anyCase() : `(i32.const ${target})`}) (br ${name})`;
        if (isComputed || Math.min(target, count - 1) <= from) return `(if ${countDown(counter)} (then ${go}))`;
        return choices.oneIn(3) ? go : `(if ${this.condition(1)} (then ${go}))`;
      };
      const nest = (index: number): string => {
        if (index < 0) return `(br_table ${range(count).join(" ")} (local.get ${next}))`;
        const inner = this.within({ types: [] }, (block) => `(block ${block} ${nest(index - 1)})`);
        return `${inner}\n${this.sequence(depth)} ${choices.list(choices.below(3), () => jump(index)).join(" ")}`;
      };
      return `(loop ${name} ${nest(count - 1)})`;
    });
    return `(local.set ${next} ${first}) (local.set ${counter} (i32.const ${1 + choices.below(6)})) ${loop}`;
  }

  /** Small enough to peel or unroll, with loads that may be invariant, and several exits and back edges. */
  private smallLoop(): string {
    const { choices } = this;
    const counter = `$turns${this.loopDepth}`;
    const pointers = [...this.pointers(), `(i32.and (local.get ${counter}) (i32.const 15))`];
    const test = () => `(i32.and (local.get ${this.local("i32")}) (i32.const ${1 << choices.below(8)}))`;
    const loop = this.within({ types: [] }, (exit) => {
      const exits = this.labels.filter((label) => label.types.length === 0 && !label.counter);
      const part = () =>
        choices.weighted([
          [5, () => this.accesses(1, pointers)],
          [2, () => `(br_if ${choices.pick(exits).name} ${test()})`],
          [1, () => `(br_if 0 (select ${countDown(counter)} (i32.const 0) ${test()}))`],
          [2, () => `${this.smallCall()} ${this.mixInto("i32")}`],
        ]);
      return `(block ${exit} (loop ${choices.list(1 + choices.below(4), part).join("\n")} (br_if 0 ${countDown(counter)})))`;
    });
    return `(local.set ${counter} (i32.const ${1 + choices.below(6)})) ${loop}`;
  }

  private smallCall(): string {
    const { choices } = this;
    const value = () => this.expression("i32", choices.below(2));
    const index = choices.below(SMALL_FUNCTION_COUNT);
    const indirect = (element: string) => `(call_indirect $smalls (type $small) ${value()} ${value()} ${element})`;
    const last = `(i32.const ${SMALL_FUNCTION_COUNT})`;
    // Now and then the element before the last, whose type is wrong.
    const mostlyLast = () => `(i32.sub ${last} (i32.eq ${value()} (i32.const 3)))`;
    return choices.weighted([
      [6, () => `(call $small${index} ${value()} ${value()})`],
      [2, () => indirect(`(i32.const ${index})`)],
      [1, () => indirect(`(i32.and ${value()} (i32.const 7))`)],
      [1, () => `(call_indirect $smalls (type $sole) ${value()} ${mostlyLast()})`],
    ]);
  }

  /** Few, and close together, so that accesses meet. */
  private pointers(): string[] {
    const masked = () => `(i32.and (local.get ${this.local("i32")}) (i32.const ${this.choices.pick([3, 12, 255])}))`;
    const first = masked();
    return [first, first, this.choices.pick([masked(), `(i32.add ${first} (i32.const 4))`, "(i32.const 8)"])];
  }

  private accesses(count: number, pointers: string[]): string {
    const { choices } = this;
    const usual = this.type();
    const access = () => {
      const type = choices.oneIn(4) ? this.type() : usual;
      const place = (verb: "load" | "store") =>
        `${this.access(type, verb).replace(/\d+$/, `${choices.pick([0, 0, 0, 1, 3, 4, 8])}`)} ${choices.pick(pointers)}`;
      const value = () => this.settled(type, this.expression(type, 0));
      return choices.weighted([
        [6, () => `(${place("load")}) ${this.mixInto(type)}`],
        [3, () => `(${place("store")} ${value()})`],
        [1, () => `(global.get $${type}) ${this.mixInto(type)}`],
        [1, () => `(global.set $${type} ${value()})`],
      ]);
    };
    return choices.list(count, access).join("\n");
  }

  /** Nested tests of one value, which often imply or contradict one another. */
  private comparisons(): string {
    const { choices } = this;
    const type = choices.pick<Type>(["i32", "i32", "i64"]);
    const local = `(local.get ${this.local(type)})`;
    const subject = choices.pick([
      local,
      `(${type}.and ${local} (${type}.const 7))`,
      `(${type}.sub (${type}.and ${local} (${type}.const 7)) (${type}.const 3))`,
    ]);
    const signBit = 1n << (type === "i32" ? 31n : 63n);
    const near = choices.pick([0n, 0n, 3n, 7n, signBit]);
    const other = `(local.get ${this.local(type)})`;
    const comparison = () => {
      const bound = choices.oneIn(4) ? other : `(${type}.const ${near + BigInt(choices.below(3) - 1)})`;
      return `(${type}.${choices.pick(CONDITIONS)} ${choices.oneIn(4) ? `${bound} ${subject}` : `${subject} ${bound}`})`;
    };
    const nest = (depth: number): string =>
      depth === 0
        ? this.observe(["i32"], [`(i32.add ${comparison()} (i32.const ${choices.below(999)}))`])
        : `(if ${comparison()} (then ${nest(depth - 1)}) (else ${nest(choices.below(depth))}))`;
    return `${nest(1 + choices.below(3))} ${nest(1)}`;
  }
}
