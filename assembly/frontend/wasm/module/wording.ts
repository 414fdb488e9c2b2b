// Names and types from a module, as messages show them.

import { printable } from "../../../support/text/printable";
import { nearestNames } from "../../../support/text/suggestions";
import { namesOfFunctions } from "./function-names";
import { FunctionType, Module, ValueType } from "./module";
import { typeName } from "./types";

const MOST_SUGGESTIONS: i32 = 5;

/** By `ExternalKind`. */
export const KIND_NAMES: StaticArray<string> = ["function", "table", "memory", "global", "tag"];

/** A name from the module, in quotes, with its control characters escaped so that the message stays one line. */
export function quote(name: string): string {
  const longest = 200;
  return name.length > longest ? `"${printable(name.slice(0, longest))}..."` : `"${printable(name)}"`;
}

export function describeType(type: FunctionType, firstParameter: i32): string {
  return `(${describeValues(type.parameters, firstParameter)}) -> (${describeValues(type.results, 0)})`;
}

function describeValues(types: StaticArray<ValueType>, first: i32): string {
  const names: string[] = [];
  for (let i = first; i < types.length; i++) names.push(typeName(types[i]));
  return names.join(", ");
}

/** Each suggestion has its index, since a long name is cut short. */
export function describeUnknownFunction(module: Module, wanted: string): string {
  const problem = `no function has the name or index ${quote(wanted)}`;
  if (module.functionCount === 0) return `${problem}; the module has no functions`;
  const names = namesOfFunctions(module);
  const nearest = nearestNames(wanted, names, MOST_SUGGESTIONS);
  const isIndex = I64.parseInt(wanted, 10).toString() === wanted;
  if (isIndex || nearest.length === 0) return `${problem}; give an index from 0 to ${module.functionCount - 1}`;
  const suggestions: string[] = [];
  for (let i = 0; i < nearest.length; i++) suggestions.push(`${quote(names[nearest[i]])} (${nearest[i]})`);
  // A stripped module names only its exports, so the nearest may be far.
  const nameless = names.filter((name: string): bool => name === "").length;
  const note =
    nameless * 2 < names.length ? "" : `; functions without a name (${nameless} of ${names.length}) go by their index`;
  return `${problem}; the nearest: ${suggestions.join(", ")}${note}`;
}
