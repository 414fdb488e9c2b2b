// What people call a module's functions: their names in the name section, or else those of their exports.

import { ExternalKind, Module, NO_INDEX } from "./module";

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

function declaredName(module: Module, index: i32): string {
  const names = module.names;
  return index < names.sizes.length ? String.UTF8.decodeUnsafe(names.starts[index], names.sizes[index]) : "";
}
