// One module of a program, and where its types and entities lie among the program's.

import { definedIndexOf, INDEX_SHIFT } from "../../../model/abi/type-bits";
import { FailureKind, fail } from "../../../support/failure";
import { Export, ExternalKind, Import, Module, ValueType } from "../module/module";
import { FLAGS_MASK } from "../module/type-identity";
import { quote } from "../module/wording";

export class Part {
  /** By `ExternalKind`, and then by the module's own index: the program's. */
  readonly indices: i32[][] = [[], [], [], [], []];
  /** Types and segments keep their order, from these indices of the program on. */
  firstType: i32 = 0;
  firstElements: i32 = 0;
  firstData: i32 = 0;
  /** The parts that it imports from, by name. */
  readonly providers: Map<string, Part> = new Map<string, Part>();
  private readonly exports: Map<string, Export> = new Map<string, Export>();

  constructor(
    /** Null for the main module, from which nothing can import. */
    readonly name: string | null,
    readonly module: Module,
  ) {
    for (let i = 0; name !== null && i < module.exports.length; i++) {
      this.exports.set(module.exports[i].name, module.exports[i]);
    }
  }

  /** As messages call it. */
  get title(): string {
    return this.name === null ? "the main module" : `the preloaded module ${quote(this.name!)}`;
  }

  get isPreloaded(): bool {
    return this.name !== null;
  }

  /** Whether its imports have been matched with what meets them. */
  get isValidated(): bool {
    return false;
  }

  /** For an import that `findExportFor` finds. */
  providerOf(entry: Import): Part {
    return this.providers.get(entry.moduleName);
  }

  /** What another part exports for one of this part's imports, of whatever kind. */
  findExportFor(entry: Import): Export | null {
    if (!this.providers.has(entry.moduleName)) return null;
    const exports = this.providers.get(entry.moduleName).exports;
    return exports.has(entry.name) ? exports.get(entry.name) : null;
  }

  indexOf(kind: ExternalKind, own: i32): i32 {
    return this.indices[kind][own];
  }

  /** The program's first type that equals one of the module's. One that the program lacks so far is its own first. */
  canonicalIndex(program: Module, own: i32): i32 {
    const index = this.firstType + own;
    return index < program.types.length ? program.types[index].canonicalIndex : index;
  }

  valueType(program: Module, type: ValueType): ValueType {
    const own = definedIndexOf(type);
    return own < 0
      ? type
      : ((((this.canonicalIndex(program, own) + 1) << INDEX_SHIFT) | (type & FLAGS_MASK)) as ValueType);
  }
}

/** Each comes after those that it imports from, and otherwise as given. Fails if some import from each other. */
export function orderParts(parts: Part[]): Part[] {
  const ordered: Part[] = [];
  const isOrdered = new Set<Part>();
  while (ordered.length < parts.length) {
    let next = 0;
    while (next < parts.length && (isOrdered.has(parts[next]) || firstAwaited(parts[next], isOrdered) !== null)) next++;
    if (next === parts.length) {
      refuseCycle(parts, isOrdered);
      break;
    }
    isOrdered.add(parts[next]);
    ordered.push(parts[next]);
  }
  return ordered;
}

function firstAwaited(part: Part, isOrdered: Set<Part>): Part | null {
  const providers = part.providers.values();
  for (let i = 0; i < providers.length; i++) if (!isOrdered.has(providers[i])) return providers[i];
  return null;
}

/** Every part that is left awaits another, so following them from any leads round a cycle. */
function refuseCycle(parts: Part[], isOrdered: Set<Part>): void {
  let first = 0;
  while (isOrdered.has(parts[first])) first++;
  const path: Part[] = [];
  let part = parts[first];
  for (; !path.includes(part); part = firstAwaited(part, isOrdered)!) path.push(part);
  const names: string[] = [];
  for (let i = path.indexOf(part); i < path.length; i++) names.push(quote(path[i].name!));
  const cycle = `${names.shift()} imports from ${names.concat([quote(part.name!)]).join(", which imports from ")}`;
  fail(FailureKind.Unlinkable, `the preloaded modules form a cycle, so none of them can start first: ${cycle}`);
}
