// What the judge says of a component, where its rules are those of the revision of the component model that Gyre follows.

import type { Judge } from "../judge.js";
import { nested } from "./mutations.js";

/** Features that it cannot be made to accept, and two things that the specification allows. */
const BEYOND_THE_JUDGE = [
  /legacy.exceptions/,
  /fixed.length lists/i,
  /ascribed type of export.*resource types are not the same/,
  /map value type cannot contain a handle/,
];

/** The official tests have both `a1` and `a-1` in one list. */
function objectsToHyphens(refusal: string): boolean {
  const [, first = "", second = ""] = /`(.*?)` conflicts with previous .*?`(.*?)`/.exec(refusal.toLowerCase()) ?? [];
  return first !== second && first.replaceAll("-", "") === second.replaceAll("-", "");
}

/** Empty for a valid one, and undefined if the judge cannot say. */
export async function componentRefusals(judge: Judge, components: Uint8Array[]): Promise<(string | undefined)[]> {
  // wasmtime refuses some valid components, for what it cannot instantiate. One that is nested it only validates.
  const refusals = await judge.componentRefusals(components.map(nested));
  const isBeyond = (refusal: string): boolean =>
    objectsToHyphens(refusal) || BEYOND_THE_JUDGE.some((pattern) => pattern.test(refusal));
  return refusals.map((refusal) => (isBeyond(refusal) ? undefined : refusal));
}
