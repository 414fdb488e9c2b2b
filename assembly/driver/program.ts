// Closes an executable's program: its main module and those that are preloaded become one that imports only functions.

import { checkLimit } from "../frontend/wasm/module/limits";
import { Module } from "../frontend/wasm/module/module";
import { ModuleDecoder } from "../frontend/wasm/module/module-decoder";
import { quote } from "../frontend/wasm/module/wording";
import { Fusion } from "../frontend/wasm/program/fusion";
import { orderParts, Part } from "../frontend/wasm/program/part";
import { Options, Preload } from "../model/options";
import { blameModule, FailureKind, fail, hasFailed, NOWHERE } from "../support/failure";
import { isFromWasi } from "./interface/wasi-imports";
import { validateBodies } from "./validation";

const MAX_PRELOADS: u32 = 1_000;

/** Null on failure. Most commands are closed as they are. */
export function closeProgram(main: Module, options: Options): Module | null {
  const preloads = options.preloads;
  if (preloads.length === 0 && main.imports.length === main.importedFunctionCount) return main;
  const parts = decodeParts(preloads, !options.strips);
  parts.push(new Part(null, main));
  if (!hasFailed()) findProviders(parts);
  const fusion = new Fusion(hasFailed() ? [] : orderParts(parts));
  if (!hasFailed()) fusion.resolve();
  if (!hasFailed() && fusion.renumbersCode) {
    for (let i = 0; i < parts.length && !hasFailed(); i++) validatePart(parts[i]);
  }
  return hasFailed() ? null : fusion.finish();
}

function decodeParts(preloads: Preload[], keepsSources: bool): Part[] {
  const parts: Part[] = [];
  checkLimit(preloads.length, MAX_PRELOADS, "preloaded modules", NOWHERE);
  for (let i = 0; i < preloads.length && !hasFailed(); i++) {
    const decoder = new ModuleDecoder().keepSource(keepsSources);
    decoder.feed(changetype<usize>(preloads[i].bytes), preloads[i].bytes.byteLength);
    const module = decoder.finish();
    if (module) parts.push(new Part(preloads[i].name, module));
    else blameModule(preloads[i].name);
  }
  return parts;
}

function findProviders(parts: Part[]): void {
  const byName = new Map<string, Part>();
  for (let i = 0; i < parts.length - 1; i++) {
    const name = parts[i].name!;
    if (byName.has(name))
      fail(FailureKind.Usage, `two modules are preloaded as ${quote(name)}; give each its own name`);
    byName.set(name, parts[i]);
  }
  for (let i = 0; i < parts.length; i++) {
    const imports = parts[i].module.imports;
    for (let j = 0; j < imports.length; j++) {
      const name = imports[j].moduleName;
      // A module that stands in for WASI reaches the real one.
      if (!byName.has(name) || (byName.get(name) === parts[i] && isFromWasi(imports[j]))) continue;
      parts[i].providers.set(name, byName.get(name));
    }
  }
}

function validatePart(part: Part): void {
  validateBodies(part.module);
  if (part.name !== null) blameModule(part.name!);
}
