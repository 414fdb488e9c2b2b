// The index spaces, imports and exports of a component that is being read, or of a component type or instance type.

import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { quote } from "../../wasm/module/wording";
import { Component, Definition } from "../component";
import { ComponentFeature } from "../features";
import { Budget, MAX_ITEMS, MAX_NESTING, MAX_TYPE_PARTS, STEPS_PER_OBJECT } from "../limits";
import { Substitution } from "../types/substitution";
import { Entity, Sort, Type, TypeKind } from "../types/type";
import { Visibility } from "../types/visibility";
import { SORT_NAMES, TYPE_NAMES } from "../types/wording";
import { CoreTypes } from "./core-types";
import { ExternName } from "./names";
import { Namespace } from "./namespace";
import { invalid, keepsLimit, refuseItem, rejectByte } from "./problems";

export const enum ScopeKind {
  Component,
  ComponentType,
  InstanceType,
}

const CORE_SORT: u32 = 0;
const FIRST_CORE_DECLARATION: u32 = 0x10;
const VALUE_SORT: u32 = 2;

export class Scope {
  readonly depth: u32;
  /** Of a type: how many are still to be read. */
  declarationsLeft: i32 = 0;
  /** The resource types that are new in each instance: its own, those of its children, and those that it hides. */
  readonly generated: Type[];
  /** Those that it defines itself. */
  readonly localResources: Set<Type> = new Set<Type>();
  private readonly spaces: Entity[][] = [];
  private readonly imports: Namespace;
  private readonly exports: Namespace;
  private readonly visibility: Visibility;

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | null,
    /** That of a type only gathers the imports and exports. */
    readonly component: Component,
    readonly coreTypes: CoreTypes,
    readonly budget: Budget,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.imports = new Namespace(component.imports, "import");
    this.exports = new Namespace(component.exports, "export");
    const generated: Type[] = [];
    this.generated = generated;
    this.visibility = new Visibility(generated, budget);
    for (let sort = 0; sort < Sort.Count; sort++) this.spaces.push([]);
  }

  open(kind: ScopeKind): Scope {
    keepsLimit(this.depth + 1, MAX_NESTING, "components and types inside each other");
    this.budget.spend(STEPS_PER_OBJECT * Sort.Count);
    return new Scope(kind, this, new Component(), this.coreTypes, this.budget);
  }

  /** The type of all that it has declared. */
  close(): Type {
    const kind = this.kind === ScopeKind.InstanceType ? TypeKind.Instance : TypeKind.Component;
    const type = Type.withMembers(kind, this.component.exports, this.component.imports);
    type.generated = this.generated;
    return type;
  }

  /** Null on failure. */
  enclosing(distance: u32): Scope | null {
    if (distance > this.depth) invalid(`an outer alias goes ${distance} scopes out, where there are ${this.depth}`);
    let scope: Scope = this;
    for (let i: u32 = 0; i < distance && !hasFailed(); i++) scope = scope.parent!;
    return hasFailed() ? null : scope;
  }

  count(sort: Sort): i32 {
    return this.spaces[sort].length;
  }

  /** Null on failure, now or earlier. */
  find(sort: Sort, index: u32): Entity | null {
    if (index >= (this.count(sort) as u32)) invalid(`unknown ${SORT_NAMES[sort]} ${index}`);
    return hasFailed() ? null : this.spaces[sort][index];
  }

  findType(index: u32, kind: TypeKind): Type | null {
    const entity = this.find(kind === TypeKind.Module ? Sort.CoreType : Sort.Type, index);
    if (entity !== null && entity.type.kind !== kind) invalid(`type ${index} is not ${TYPE_NAMES[kind]}`);
    return hasFailed() ? null : entity!.type;
  }

  /** Reads a sort and an index. */
  readEntity(reader: ByteReader): Entity | null {
    const sort = readSort(reader);
    return this.find(sort, reader.unsigned32());
  }

  /** Appends an entity to its index space, and the step that makes it, if any, to the component. */
  add(sort: Sort, type: Type, definition: Definition | null = null): Entity {
    const entity = new Entity(sort, type, definition ? this.component.definitions.push(definition) - 1 : -1);
    this.addEntity(entity);
    return entity;
  }

  addEntity(entity: Entity): void {
    const type = entity.type;
    const count = this.spaces[entity.sort].push(entity);
    keepsLimit(count, MAX_ITEMS, "entries in an index space");
    keepsLimit(type.partCount, MAX_TYPE_PARTS, "parts in a type");
    keepsLimit(type.depth, MAX_NESTING, "types inside each other");
    this.budget.spend(STEPS_PER_OBJECT);
  }

  /** Adds an import or export. `definition`: the one that makes it. */
  addExtern(name: ExternName, declared: Entity, definition: i32, isImport: bool): Entity {
    let type = declared.type;
    const fresh: Type[] = isImport ? [] : this.generated;
    if (declared.isAbstract) fresh.push(type);
    else if (declared.sort === Sort.Type) type = type.alias();
    else if (declared.sort === Sort.Instance && type.generated.length > 0) type = this.renew(type, fresh);
    const entity = new Entity(declared.sort, type, definition);
    entity.isAbstract = declared.isAbstract;
    const names = isImport ? this.imports : this.exports;
    names.add(name, entity);
    if (type.kind === TypeKind.Resource) names.nameResource(name.text, type);
    this.addEntity(entity);
    // An instance type is checked where it is imported or exported.
    const nameless = this.kind !== ScopeKind.InstanceType ? this.visibility.admit(entity, isImport) : null;
    if (nameless) {
      const subject = `the ${isImport ? "import" : "export"} ${quote(name.text)}`;
      const namers = isImport ? "import" : "import or export";
      invalid(`${subject} mentions ${TYPE_NAMES[nameless.kind]} that no earlier ${namers} has named`);
    }
    return entity;
  }

  /** Two instances of one type do not share its abstract resource types. */
  private renew(type: Type, fresh: Type[]): Type {
    const substitution = new Substitution(this.budget);
    substitution.renew(type.generated, fresh);
    return Type.withMembers(TypeKind.Instance, substitution.applyToAll(type.exports));
  }
}

export function readSort(reader: ByteReader): Sort {
  const code = reader.byte();
  if (code === CORE_SORT) return readCoreSort(reader);
  if (code === 1) return Sort.Function;
  if (code === VALUE_SORT) refuseItem(ComponentFeature.Values);
  else if (code <= 5) return (Sort.Type + code - 3) as Sort;
  else rejectByte(reader, code, "sort");
  return Sort.Function;
}

export function readCoreSort(reader: ByteReader): Sort {
  const code = reader.byte();
  if (code <= (Sort.CoreTag as u32)) return code as Sort;
  if (code - FIRST_CORE_DECLARATION < 3) return (Sort.CoreType + code - FIRST_CORE_DECLARATION) as Sort;
  rejectByte(reader, code, "core sort");
  return Sort.CoreFunction;
}
