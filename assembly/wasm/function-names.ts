// What people call a module's functions: their names in the name section, or else those of their exports.

import { ExternalKind, Module, NO_INDEX } from "./module";

const MOST_SUGGESTIONS: i32 = 5;
/** Mangled names run to kilobytes. Only so much of one is compared, which bounds the time. */
const MOST_COMPARED_LETTERS: i32 = 200;

/** Empty if it has none. */
export function nameOfFunction(module: Module, index: i32): string {
  const name = declaredName(module, index);
  for (let i = 0; name === "" && i < module.exports.length; i++) {
    const entry = module.exports[i];
    if (entry.kind === ExternalKind.Function && entry.index === index) return entry.name;
  }
  return name;
}

/** By index. */
export function namesOfFunctions(module: Module): string[] {
  const names = new Array<string>(module.functionCount);
  for (let i = 0; i < names.length; i++) names[i] = declaredName(module, i);
  for (let i = 0; i < module.exports.length; i++) {
    const entry = module.exports[i];
    if (entry.kind === ExternalKind.Function && names[entry.index] === "") names[entry.index] = entry.name;
  }
  return names;
}

/** The function with this index in decimal, or else the first of this name, or else this export, or `NO_INDEX`. */
export function findFunction(module: Module, name: string): i32 {
  const index = I32.parseInt(name, 10);
  if (index >= 0 && index < module.functionCount && index.toString() === name) return index;
  const bytes = String.UTF8.encode(name);
  const names = module.names;
  for (let i = 0; i < names.sizes.length && name !== ""; i++) {
    if (names.sizes[i] !== bytes.byteLength) continue;
    if (memory.compare(names.starts[i], changetype<usize>(bytes), bytes.byteLength) === 0) return i;
  }
  return name !== "" ? module.findExport(name, ExternalKind.Function) : NO_INDEX;
}

/** The indices of the functions whose names come closest to holding `wanted`, best first. */
export function nearestFunctions(names: string[], wanted: string): i32[] {
  const pattern = wanted.slice(0, MOST_COMPARED_LETTERS);
  const column = new StaticArray<i32>(pattern.length + 1);
  const ranks: i64[] = [];
  for (let i = 0; i < names.length; i++) {
    if (names[i] === "") continue;
    const excess = min(abs(names[i].length - pattern.length), u16.MAX_VALUE as i32);
    ranks.push(((editsToOccur(pattern, names[i], column) as i64) << 48) | ((excess as i64) << 32) | (i as i64));
  }
  ranks.sort();
  const nearest: i32[] = [];
  for (let i = 0; i < min(ranks.length, MOST_SUGGESTIONS); i++) nearest.push(ranks[i] as i32);
  return nearest;
}

/** The fewest edits after which the pattern occurs in the name, whatever the case: Sellers's algorithm. */
function editsToOccur(pattern: string, name: string, column: StaticArray<i32>): i32 {
  for (let i = 0; i <= pattern.length; i++) column[i] = i;
  let fewest = pattern.length;
  for (let j = 0; j < min(name.length, MOST_COMPARED_LETTERS); j++) {
    const letter = name.charCodeAt(j) | 0x20;
    for (let i = 1, diagonal = 0; i <= pattern.length; i++) {
      const substituted = diagonal + i32((pattern.charCodeAt(i - 1) | 0x20) !== letter);
      diagonal = column[i];
      column[i] = min(substituted, min(column[i], column[i - 1]) + 1);
    }
    fewest = min(fewest, column[pattern.length]);
  }
  return fewest;
}

function declaredName(module: Module, index: i32): string {
  const names = module.names;
  return index < names.sizes.length ? String.UTF8.decodeUnsafe(names.starts[index], names.sizes[index]) : "";
}
