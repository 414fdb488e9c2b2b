// The functions of runtime/library/javascript/, which raw code has besides the C interface.

import { ExternalKind, Module } from "../../frontend/wasm/module/module";

export function javaScriptFunctions(runtime: Module): string[] {
  const names: string[] = [];
  for (let i = 0; i < runtime.exports.length; i++) {
    const entry = runtime.exports[i];
    if (entry.kind === ExternalKind.Function && entry.name.startsWith("js_")) names.push(entry.name);
  }
  return names;
}
