// A module type's imports go by their two names in one, behind the length of the first.

import { quote } from "../../wasm/module/wording";

export function coreImportKey(moduleName: string, name: string): string {
  return `${moduleName.length}:${moduleName} ${name}`;
}

export function moduleNameIn(key: string): string {
  const start = key.indexOf(":") + 1;
  return key.slice(start, start + I32.parseInt(key, 10));
}

export function fieldNameIn(key: string): string {
  return key.slice(key.indexOf(":") + 2 + I32.parseInt(key, 10));
}

export function describeCoreImport(key: string): string {
  return `${quote(moduleNameIn(key))} ${quote(fieldNameIn(key))}`;
}
