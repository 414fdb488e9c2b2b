// The C identifiers for a module's imports and exports. A name that C allows is kept as it is, behind a fixed start.
// In any other, `_` stands for each character that C does not allow, and the index is added as long as that is taken.

import { ExternalKind, Module } from "../../../frontend/wasm/module/module";
import { Options } from "../../../model/options";

const DEFAULT_PREFIX: string = "guest";
const UNDERSCORE: i32 = 0x5f;

export function prefixOf(options: Options): string {
  const prefix = options.prefix;
  return prefix !== null ? prefix : DEFAULT_PREFIX;
}

/** By export index. */
export function exportSymbols(module: Module, options: Options): string[] {
  const prefix = prefixOf(options);
  const wishes: string[] = [];
  for (let i = 0; i < module.exports.length; i++) {
    const entry = module.exports[i];
    wishes.push(`${prefix}_${entry.kind === ExternalKind.Function ? "call" : "get"}_${entry.name}`);
  }
  return makeUnique(wishes);
}

/** By import index. Without their start, some would be keywords or macros. */
export function importMembers(module: Module): string[] {
  const wishes: string[] = [];
  for (let i = 0; i < module.imports.length; i++) {
    wishes.push(`import_${module.imports[i].moduleName}_${module.imports[i].name}`);
  }
  return makeUnique(wishes);
}

function makeUnique(wishes: string[]): string[] {
  const taken = new Set<string>();
  const names = wishes.map<string>((wish: string): string => legalized(wish));
  const waiting: i32[] = [];
  for (let i = 0; i < names.length; i++) {
    if (names[i] === wishes[i] && !taken.has(names[i])) taken.add(names[i]);
    else waiting.push(i);
  }
  for (let i = 0; i < waiting.length; i++) {
    const index = waiting[i];
    while (taken.has(names[index])) names[index] += `_${index}`;
    taken.add(names[index]);
  }
  return names;
}

export function legalized(name: string): string {
  let legal = 0;
  while (legal < name.length && (isAlphanumeric(name.charCodeAt(legal)) || name.charCodeAt(legal) === UNDERSCORE))
    legal++;
  if (legal === name.length) return name;
  const codes = new Uint16Array(name.length);
  for (let i = 0; i < name.length; i++) codes[i] = isAlphanumeric(name.charCodeAt(i)) ? name.charCodeAt(i) : UNDERSCORE;
  return String.UTF16.decode(codes.buffer);
}

function isAlphanumeric(code: i32): bool {
  return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
}
