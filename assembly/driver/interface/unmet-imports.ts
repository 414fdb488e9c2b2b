// The one message about all the imports that an executable cannot meet. Those with the same reason stand together.

import { ExternalKind, Import, Module, NO_INDEX } from "../../frontend/wasm/module/module";
import { describeType, KIND_NAMES, quote } from "../../frontend/wasm/module/wording";
import { Preload } from "../../model/options";
import { FailureKind, fail } from "../../support/failure";
import { isThreadSpawn, obstacleToSpawning } from "./thread-spawning";
import { isFromWasi, typeOfBinding, WASI_MODULE } from "./wasi-imports";

/** Of each kind. The rest are only counted. */
const MOST_NAMED: i32 = 50;
const ONLY_WASI: string = `an executable itself has only the functions of ${WASI_MODULE} and "wasi" "thread-spawn"`;

export class UnmetImports {
  /** The imports by their reason. */
  private readonly names: Map<string, string[]> = new Map<string, string[]>();
  /** By `ExternalKind`. */
  private readonly counts: StaticArray<i32> = new StaticArray<i32>(KIND_NAMES.length);
  private unnamedCount: i32 = 0;
  private hasForeign: bool = false;

  constructor(
    private readonly module: Module,
    private readonly runtime: Module,
    private readonly preloads: Preload[],
  ) {}

  /** `binding`: the runtime's function of that name, if there is one, whose type is another. */
  add(entry: Import, binding: i32): void {
    if (!isFromWasi(entry)) this.hasForeign = true;
    this.counts[entry.kind] += 1;
    if (this.counts[entry.kind] > MOST_NAMED) {
      this.unnamedCount++;
      return;
    }
    const reason = this.reasonFor(entry, binding);
    if (!this.names.has(reason)) this.names.set(reason, []);
    const importer = entry.importer !== null ? ` by the preloaded module ${quote(entry.importer!)}` : "";
    this.names.get(reason).push(`${KIND_NAMES[entry.kind]} ${quote(entry.moduleName)} ${quote(entry.name)}${importer}`);
  }

  /** Fails if there are any. */
  refuse(): void {
    const reasons = this.names.keys();
    if (reasons.length === 0) return;
    const sentences: string[] = [];
    for (let i = 0; i < reasons.length; i++) {
      const names = this.names.get(reasons[i]);
      const noun = names.length > 1 ? "imports" : "import";
      sentences.push(`${i === 0 ? "cannot meet" : "Nor"} the ${noun} of ${names.join(", ")}: ${reasons[i]}`);
    }
    if (this.unnamedCount > 0) sentences.push(`Nor ${this.unnamedCount} more`);
    if (this.counts[ExternalKind.Function] > 0) {
      sentences.push("With --unknown-imports trap, such a function traps only when it is called");
    }
    if (this.hasForeign) sentences.push("A library, as from `gyre build --emit so`, gets its imports from its host");
    fail(FailureKind.Unlinkable, sentences.join(". "));
  }

  private reasonFor(entry: Import, binding: i32): string {
    if (isThreadSpawn(entry)) return obstacleToSpawning(this.module, entry)!;
    if (!isFromWasi(entry)) return this.reasonForForeign(entry);
    if (binding === NO_INDEX)
      return "WASI preview 1 has no such function; build the module without the code that calls it";
    const found = describeType(this.module.typeOfFunction(entry.index), 0);
    return `it is declared as ${found}; declare it as ${typeOfBinding(binding, this.runtime)}`;
  }

  private reasonForForeign(entry: Import): string {
    for (let i = 0; i < this.preloads.length; i++) {
      if (this.preloads[i].name === entry.moduleName) return "the preloaded module of that name has no such export";
    }
    const preload = "name a module that exports it with --preload";
    if (entry.kind === ExternalKind.Function)
      return `${ONLY_WASI}; ${preload}, or build for wasm32-wasip1 with all else linked in`;
    return `an executable makes no tag, and nothing that would start as a forbidden null; ${preload}`;
  }
}
