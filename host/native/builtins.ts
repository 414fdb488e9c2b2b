// The imports that the standard's options of compilation supply: the set `js-string`, and string constants.

import { engine } from "../engine.js";
import { type Description, ValueType } from "./c-interface.js";
import { toSequence } from "./idl.js";
import type { ModuleOptions } from "./options.js";
import { keyOf } from "./signatures.js";
import { Trap } from "./trap.js";

interface Builtin {
  parameters: number[];
  result: number;
  body(...values: never[]): unknown;
}

const { i32, externref, anyref } = ValueType;
const LAST_CODE_POINT = 0x10ffff;

function refuse(message: string): never {
  throw new Trap("bad-string", message);
}

function text(value: unknown): string {
  return typeof value === "string" ? value : refuse("a string's builtin was given something else");
}

function indexIn(value: unknown, index: number): number {
  return index >>> 0 < text(value).length ? index : refuse("the index is past the string's end");
}

/** No module that Gyre compiles can make an array. */
function refuseArray(): never {
  throw new Trap("null-reference", "null array");
}

const STRING_BUILTINS = new Map<string, Builtin>([
  ["cast", { parameters: [externref], result: externref, body: text }],
  ["test", { parameters: [externref], result: i32, body: (value: unknown) => typeof value === "string" }],
  ["fromCharCodeArray", { parameters: [anyref, i32, i32], result: externref, body: refuseArray }],
  ["intoCharCodeArray", { parameters: [externref, anyref, i32], result: i32, body: refuseArray }],
  ["fromCharCode", { parameters: [i32], result: externref, body: String.fromCharCode }],
  [
    "fromCodePoint",
    {
      parameters: [i32],
      result: externref,
      body: (code: number) =>
        code >>> 0 > LAST_CODE_POINT ? refuse("no such code point") : String.fromCodePoint(code),
    },
  ],
  [
    "charCodeAt",
    { parameters: [externref, i32], result: i32, body: (s: unknown, at: number) => text(s).charCodeAt(indexIn(s, at)) },
  ],
  [
    "codePointAt",
    {
      parameters: [externref, i32],
      result: i32,
      body: (s: unknown, at: number) => text(s).codePointAt(indexIn(s, at)),
    },
  ],
  ["length", { parameters: [externref], result: i32, body: (s: unknown) => text(s).length }],
  [
    "concat",
    { parameters: [externref, externref], result: externref, body: (a: unknown, b: unknown) => text(a) + text(b) },
  ],
  [
    "substring",
    {
      parameters: [externref, i32, i32],
      result: externref,
      body: (s: unknown, start: number, end: number) => text(s).slice(start >>> 0, end >>> 0),
    },
  ],
  [
    "equals",
    {
      parameters: [externref, externref],
      result: i32,
      body: (a: unknown, b: unknown) => (a === null ? a : text(a)) === (b === null ? b : text(b)),
    },
  ],
  [
    "compare",
    {
      parameters: [externref, externref],
      result: i32,
      body: (a: unknown, b: unknown) => Number(text(a) > text(b)) - Number(text(a) < text(b)),
    },
  ],
]);

/** Gives the values by the imports' indices. */
export function suppliedImports(imports: Description[], options: ModuleOptions): Map<number, unknown> {
  const sets = options.builtins === undefined ? [] : toSequence(options.builtins, "builtins").map((name) => `${name}`);
  if (new Set(sets).size !== sets.length) throw new engine.CompileError("a set of builtins is named twice");
  const constants = (options.importedStringConstants ?? null) === null ? null : `${options.importedStringConstants}`;
  const supplied = new Map<number, unknown>();
  for (const [index, description] of imports.entries()) {
    const { module, name, type } = description;
    const builtin = module === "wasm:js-string" && sets.includes("js-string") ? STRING_BUILTINS.get(name) : undefined;
    if (module === constants) {
      demandType(description, type.kind === "global" && !type.isMutable && type.valueType === externref);
      supplied.set(index, name);
    } else if (builtin) {
      const hasCodes = type.kind === "function" && keyOf(type) === `${builtin.parameters}:${builtin.result}`;
      // The strings that they give are never null.
      demandType(
        description,
        hasCodes && type.isNarrow === (builtin.result === externref || builtin.body === refuseArray),
      );
      supplied.set(index, builtin.body);
    }
  }
  return supplied;
}

function demandType({ module, name }: Description, holds: boolean): void {
  if (holds) return;
  throw new engine.CompileError(
    `the import ${JSON.stringify(module)} ${JSON.stringify(name)} has not the builtin's type`,
  );
}
