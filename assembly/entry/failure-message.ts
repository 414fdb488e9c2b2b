// The one line that tells a person about a failure. It is made here so that every host says the same.

import { Module } from "../frontend/wasm/module/module";
import { quote } from "../frontend/wasm/module/wording";
import { Failure, FailureKind, NOWHERE } from "../support/failure";
import { printable } from "../support/text/printable";

/** Mangled names run to kilobytes; their start is enough to find a function. */
const MAX_NAME_LENGTH: i32 = 100;

export function describeFailure(failure: Failure, module: Module | null): string {
  const places: string[] = [];
  if (failure.offset !== NOWHERE) places.push(`at byte 0x${failure.offset.toString(16)}`);
  const preloaded = failure.moduleName;
  if (failure.functionIndex !== NOWHERE)
    places.push(`in ${describeFunction(failure.functionIndex, preloaded === null ? module : null)}`);
  if (preloaded !== null) places.push(`of the preloaded module ${quote(preloaded)}`);
  const place = places.length > 0 ? ` (${places.join(" ")})` : "";
  return printable(headline(failure) + failure.message + place);
}

function headline(failure: Failure): string {
  if (failure.kind === FailureKind.Invalid) return failure.isOfComponent ? "invalid component: " : "invalid module: ";
  return failure.kind === FailureKind.Internal ? "a bug in Gyre, please report it: " : "";
}

function describeFunction(index: i32, module: Module | null): string {
  if (!module || index >= module.names.sizes.length || module.names.sizes[index] === 0) return `function ${index}`;
  const name = String.UTF8.decodeUnsafe(module.names.starts[index], module.names.sizes[index]);
  return `function ${index}, "${name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}...` : name}"`;
}
