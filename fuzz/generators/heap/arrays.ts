// Statements over many elements of an array: the bulk instructions, and counted loops.

import type { Expressions } from "./expressions.js";
import { type Scope, SEGMENT_LENGTH, segmentOf } from "./scope.js";
import { elementOf, type HeapType, isPacked, isReference, nullable, unpacked } from "./types.js";
import { observation } from "./walker.js";

const get = (name: string): string => `(local.get ${name})`;
const lesser = (a: string, b: string): string => `(call $lesser ${a} ${b})`;
/** Loops take at most so many elements of a long array. */
const MOST_TRIPS = 12;

/** `setUp` puts an array and a place in it in locals. `room` is how many elements there are from there on. */
interface Stretch {
  setUp: string;
  array: string;
  operands: string;
  room: string;
}

function stretch(scope: Scope, expressions: Expressions, heap: HeapType, object: string): Stretch {
  const [array, start] = [scope.local(nullable(heap)).name, scope.local("i32").name];
  const index = scope.world.choices.oneIn(3) ? "(i32.const 0)" : expressions.index(array, 0);
  return {
    setUp: `(local.set ${array} ${object}) (local.set ${start} ${index})`,
    array: get(array),
    operands: `${get(array)} ${get(start)}`,
    room: `(i32.sub (array.len ${get(array)}) ${get(start)})`,
  };
}

/** The array's elements are mutable. */
export function bulkStatement(scope: Scope, expressions: Expressions, heap: HeapType): string {
  const { choices } = scope.world;
  const { type } = elementOf(heap);
  const target = stretch(scope, expressions, heap, expressions.receiver(heap, 1));
  const count = (room: string): string => {
    if (expressions.risksTrap) return `(i32.add ${room} (i32.const 1))`;
    return choices.oneIn(3) ? lesser(room, `(i32.const ${choices.below(10)})`) : room;
  };
  const copy = (): string => {
    const source = stretch(scope, expressions, heap, choices.oneIn(2) ? target.array : expressions.receiver(heap, 1));
    const operands = `${target.operands} ${source.operands} ${count(lesser(target.room, source.room))}`;
    return `${source.setUp} (array.copy ${heap.name} ${heap.name} ${operands})`;
  };
  const initialize = (): string => {
    const length = count(lesser(target.room, `(i32.const ${SEGMENT_LENGTH - 1})`));
    const from = (limit: number): string => `${target.operands} (i32.const ${choices.below(limit)}) ${length}`;
    if (!isReference(type)) return `(array.init_data ${heap.name} $bytes ${from(16)})`;
    scope.world.segmented.add(heap);
    return `(array.init_elem ${heap.name} ${segmentOf(heap)} ${from(2)})`;
  };
  const fill = (): string =>
    `(array.fill ${heap.name} ${target.operands} ${expressions.value(unpacked(type), 2)} ${count(target.room)})`;
  return `${target.setUp} ${choices.pick([copy, copy, fill, initialize])()}`;
}

/** Up or down, with the tests that compilers of real languages write. `more` writes the rest of the body. */
export function countedLoop(scope: Scope, expressions: Expressions, heap: HeapType, more: () => string): string {
  const { choices } = scope.world;
  const { type, isMutable } = elementOf(heap);
  const [array, counter] = [scope.local(nullable(heap)).name, scope.local("i32")];
  const [i, length] = [get(counter.name), `(array.len ${get(array)})`];
  const step = (amount: number): string => `(local.set ${counter.name} (i32.add ${i} (i32.const ${amount})))`;
  const setUp = `(local.set ${array} ${expressions.receiver(heap, 1)})`;
  const access = (): string => {
    const index = expressions.risksTrap ? `(i32.add ${i} (i32.const ${choices.pick([1, -1])}))` : i;
    const place = `${heap.name} ${get(array)} ${index}`;
    if (isMutable && choices.oneIn(2)) return `(array.set ${place} ${expressions.value(unpacked(type), 2)})`;
    return observation(unpacked(type), `(array.get${isPacked(type) ? "_s" : ""} ${place})`, 0);
  };
  const body = scope.repeating(MOST_TRIPS / 2, () =>
    scope.seeing([{ ...counter, isMutable: false }], () => `${access()} ${choices.oneIn(2) ? access() : more()}`),
  );
  const nearEnd = `(i32.sub ${length} ${lesser(length, `(i32.const ${MOST_TRIPS})`)})`;
  const start = (first: string): string => `${setUp} (local.set ${counter.name} ${first})`;
  const sign = choices.pick(["s", "u"]);
  const isShort = `(i32.le_u ${length} (i32.const ${MOST_TRIPS}))`;
  const below = expressions.risksTrap ? "le" : "lt";
  const upwards = `(loop (if (i32.${below}_${sign} ${i} ${length}) (then ${body} ${step(choices.pick([1, 1, 2]))} (br 1))))`;
  return choices.pick([
    `${start("(i32.const 0)")} (if ${isShort} (then ${upwards}))`,
    `${start(nearEnd)} ${upwards}`,
    `${start(nearEnd)} (loop ${body} ${step(1)} (br_if 0 (i32.${below}_${sign} ${i} ${length})))`,
    `${start(lesser(length, `(i32.const ${MOST_TRIPS})`))} (loop (if ${i} (then ${step(-1)} ${body} (br 1))))`,
  ]);
}
