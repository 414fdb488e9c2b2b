// Gives an object that may have aged the only reference to a young one, in each way that needs a barrier. Chance alone
// seldom does that: under stress, the next allocation already makes the young one old.

import type { Expressions } from "./expressions.js";
import type { Scope } from "./scope.js";
import { ANY, type Field, type HeapType, isReference, nonNull, type Reference, topOf } from "./types.js";
import { FORGET, observation } from "./walker.js";

function holdsObjects({ type, isMutable }: Field): boolean {
  return isMutable && isReference(type) && topOf(type.heap) === ANY && type.heap.kind !== "methods";
}

/** Undefined where the module has no type that fits. */
export function storeAcrossGenerations(scope: Scope, expressions: Expressions): string | undefined {
  const { choices, hierarchy } = scope.world;
  const holders = hierarchy.defined.filter(({ fields }) => fields.some(holdsObjects));
  if (holders.length === 0) return undefined;
  const heap = choices.pick(holders);
  const field = choices.pick(heap.fields.filter(holdsObjects));
  const type = field.type as Reference;
  const [holder, other, young] = [
    scope.local(nonNull(heap)).name,
    scope.local(nonNull(heap)).name,
    scope.local(type).name,
  ];
  const get = (name: string): string => `(local.get ${name})`;
  const make = (name: string, made: Reference): string => `(local.set ${name} ${expressions.fresh(made, 1)})`;
  const publish = (name: string): string => `(table.set $objects ${expressions.tableIndex()} ${get(name)})`;

  const arms = [make(young, type), ""];
  if (choices.oneIn(2)) arms.reverse();
  const birth = choices.oneIn(3)
    ? make(young, type)
    : `(if ${expressions.condition(0)} (then ${arms[0]}) (else ${arms[1]}))`;
  const store =
    heap.kind === "array"
      ? storeInArray(scope, heap, get(holder), get(other), get(young))
      : `(struct.set ${heap.name} ${heap.fields.indexOf(field)} ${get(holder)} ${get(young)})`;
  return `${make(young, type)} ${make(other, nonNull(heap))} ${make(holder, nonNull(heap))} ${birth} ${store}
${publish(holder)} ${make(other, nonNull(heap))} ${publish(other)} ${FORGET} ${observation(nonNull(heap), get(holder), 2)}`;
}

function storeInArray({ world }: Scope, { name }: HeapType, holder: string, other: string, value: string): string {
  const [first, one] = ["(i32.const 0)", "(i32.const 1)"];
  const store = world.choices.pick([
    `(array.set ${name} ${holder} ${first} ${value})`,
    `(array.fill ${name} ${holder} ${first} ${value} ${one})`,
    `(array.set ${name} ${other} ${first} ${value}) (array.copy ${name} ${name} ${holder} ${first} ${other} ${first} ${one})`,
  ]);
  return `(if (call $lesser (array.len ${holder}) (array.len ${other})) (then ${store}))`;
}
