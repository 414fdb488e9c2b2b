// Meets the imports of a program's part: by another part's export, or by a memory, table or global that the program makes
// for it. What neither can meet stays an import of the program. Imports are matched against the entity itself, so it does
// not matter what a module that only passes it on has declared.

import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { Export, ExternalKind, Import, Initializer, InitializerKind, Module } from "../module/module";
import { isDefaultable } from "../module/types";
import { quote } from "../module/wording";
import { EntityType, typeOfEntity } from "./entity-type";
import { Part } from "./part";

export class ImportResolver {
  /** The entities that were made for imports, by kind and name. All that import one name share one. */
  private readonly made: Map<string, i32> = new Map<string, i32>();

  constructor(private readonly program: Module) {}

  /** Imported functions come first in their index space, so this goes through all parts before any is resolved. */
  declareOutsideFunctions(part: Part): void {
    const program = this.program;
    const module = part.module;
    const indices = part.indices[ExternalKind.Function];
    indices.length = module.importedFunctionCount;
    for (let i = 0; i < module.imports.length; i++) {
      const entry = module.imports[i];
      if (entry.kind !== ExternalKind.Function || part.findExportFor(entry) !== null) continue;
      program.functionTypes.push(part.firstType + module.functionTypes[entry.index]);
      indices[entry.index] = this.leaveUnmet(part, entry, program.importedFunctionCount++);
    }
  }

  /** The parts that it imports from have been resolved, and their own entities added. */
  resolve(part: Part): void {
    const imports = part.module.imports;
    for (let i = 0; i < imports.length && !hasFailed(); i++) {
      const entry = imports[i];
      const provided = part.findExportFor(entry);
      if (!provided && entry.kind === ExternalKind.Function) continue;
      const index = provided ? this.match(part, entry, provided) : this.make(part, entry);
      if (entry.kind === ExternalKind.Function) part.indices[entry.kind][entry.index] = index;
      else part.indices[entry.kind].push(index);
    }
  }

  private match(part: Part, entry: Import, provided: Export): i32 {
    const provider = part.providerOf(entry);
    const index = provider.indexOf(provided.kind, provided.index);
    if (part.isValidated) return index;
    const wanted = typeOfEntity(this.program, part, entry.kind, entry.index);
    const found = typeOfEntity(this.program, null, provided.kind, index);
    if (!found.meets(wanted)) refuse(part, entry, wanted, `${provider.title} exports ${found.text}`);
    return index;
  }

  private make(part: Part, entry: Import): i32 {
    const program = this.program;
    const wanted = typeOfEntity(program, part, entry.kind, entry.index);
    const key = `${entry.kind} ${entry.moduleName.length} ${entry.moduleName}${entry.name}`;
    if (this.made.has(key)) {
      const shared = typeOfEntity(program, null, entry.kind, this.made.get(key));
      const before = shared.text;
      if (!shared.narrowTo(wanted)) refuse(part, entry, wanted, `another import of that name is ${before}`);
      return this.made.get(key);
    }
    const index = wanted.addToProgram(
      entry.kind === ExternalKind.Global ? new Initializer(InitializerKind.Constant, 0) : null,
    );
    this.made.set(key, index);
    const canBeMade = entry.kind !== ExternalKind.Tag && isDefaultable(wanted.type);
    return canBeMade && !part.providers.has(entry.moduleName) ? index : this.leaveUnmet(part, entry, index);
  }

  private leaveUnmet(part: Part, entry: Import, index: i32): i32 {
    const unmet = new Import(entry.moduleName, entry.name, entry.kind, index);
    unmet.importer = part.name;
    this.program.imports.push(unmet);
    return index;
  }
}

function refuse(part: Part, entry: Import, wanted: EntityType, reason: string): void {
  const name = `${quote(entry.moduleName)} ${quote(entry.name)}`;
  fail(FailureKind.Unlinkable, `${part.title} imports ${name} as ${wanted.text}, but ${reason}`);
}
