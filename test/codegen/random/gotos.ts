// Small graphs of gotos in the form of a dispatch loop. Threading them makes flow that structured code cannot have:
// loops that are entered past their headers, and blocks that are left and taken up again.

import { range } from "../numeric";
import type { Choices } from "./choices";

const ARGUMENTS = [0, 1, 2, 3, 4, 5, 6, 7, 0x5a5a5a5a, -1];

function gotos(choices: Choices, name: string): string {
  const count = 2 + choices.below(6);
  // The loop is continued only at a case that takes fuel, so every cycle ends.
  const working = range(count).filter((index) => index === count - 1 || !choices.oneIn(3));
  const table = range(count).filter((index) => index === 0 || !choices.oneIn(3));
  const continueAt = (index: number) => `(local.set $case (i32.const ${index})) (br $dispatch)`;
  const test = () => `(i32.and (local.get ${choices.pick(["$a", "$b"])}) (i32.const ${1 << choices.below(3)}))`;
  const body = (index: number) => {
    const continues = table.flatMap((target, entry) => (working.includes(target) ? [continueAt(entry)] : []));
    const ahead = range(count).filter((target) => target > index);
    const jump = () => choices.pick(["(br $done)", ...continues, ...ahead.map((target) => `(br $case${target})`)]);
    if (!working.includes(index)) return jump();
    const local = choices.pick(["$a", "$b"]);
    // Running out of fuel divides by zero, which ends no block.
    const work = `(global.set $fuel (i32.sub (global.get $fuel) (i32.const 1)))
      (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 31)) (i32.xor (local.get $a) (local.get $b))))
      (local.set ${local} (i32.add (local.get ${local}) (i32.div_u (i32.const ${41 + index}) (global.get $fuel))))`;
    return `${work} ${choices.oneIn(2) ? `(if ${test()} (then ${jump()}))` : ""} ${choices.oneIn(3) ? "" : jump()}`;
  };
  const nest = (index: number): string =>
    index < 0
      ? `(br_table ${table.map((target) => `$case${target}`).join(" ")} (local.get $case))`
      : `(block $case${index} ${nest(index - 1)})\n${body(index)}`;
  return `(func (export "${name}") (param $a i32) (result i32) (local $b i32) (local $case i32)
    (global.set $fuel (i32.const 20))
    (local.set $case (i32.and (local.get $a) (i32.const 7)))
    (block $done (loop $dispatch ${nest(count - 1)}))
    (i32.add (i32.mul (local.get $a) (i32.const 33)) (local.get $b)))`;
}

export function buildGotos(choices: Choices, functionCount: number) {
  const names = range(functionCount).map((index) => `gotos ${index}`);
  const module = `(module
    (global $fuel (mut i32) (i32.const 0))
    (global $trace (mut i32) (i32.const 0))
    (func (export "trace") (result i32) (global.get $trace))
    ${names.map((name) => gotos(choices, name)).join("\n")})`;
  return { module, invocations: names.flatMap((name) => [...ARGUMENTS.map((value) => [name, value]), ["trace"]]) };
}
