// A component's core types: recursive groups as in a module, and the types of modules.

import { HeapType } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { readMemoryType, readMutability, readTableType } from "../../wasm/module/declared-types";
import { readTypeIndex } from "../../wasm/module/indices";
import { readCount } from "../../wasm/module/limits";
import { ExternalKind, Module } from "../../wasm/module/module";
import { readName } from "../../wasm/module/names";
import { TypeForm } from "../../wasm/module/type-section";
import { readValueType, referenceTo } from "../../wasm/module/types";
import { quote } from "../../wasm/module/wording";
import { EntityType } from "../../wasm/program/entity-type";
import { MAX_ITEMS, STEPS_PER_OBJECT } from "../limits";
import { Sort, Type, TypeKind } from "../types/type";
import { readCoreGroup } from "./core-groups";
import { addCoreImport, coreEntity } from "./core-types";
import { beginItem, expectByte, invalid, rejectByte } from "./problems";
import { Scope, ScopeKind } from "./scope";

/** In a component, `TypeForm.Subtype` begins a module type, unless this stands before it. */
const SUBTYPE_ESCAPE: u32 = 0;
const TYPE_SORT: u32 = 0x10;
const OUTER_ALIAS: u32 = 1;

const enum ModuleDeclaration {
  Import,
  Type,
  Alias,
  Export,
}

export function readCoreType(reader: ByteReader, scope: Scope): void {
  if (reader.peek() !== (TypeForm.Subtype as u32)) {
    readDefinedTypes(reader, scope);
    return;
  }
  reader.byte();
  scope.add(Sort.CoreType, new ModuleTypeReader(reader, scope.open(ScopeKind.ComponentType)).read());
}

function readDefinedTypes(reader: ByteReader, scope: Scope): void {
  if (reader.peek() === SUBTYPE_ESCAPE) {
    reader.byte();
    if (reader.peek() !== (TypeForm.Subtype as u32)) rejectByte(reader, reader.byte(), "core type");
  }
  readCoreGroup(reader, scope);
}

class ModuleTypeReader {
  /** Has the scope's types by their indices there, for the readers of a module's declarations. */
  private readonly view: Module = new Module();

  constructor(
    private readonly reader: ByteReader,
    private readonly scope: Scope,
  ) {}

  read(): Type {
    const reader = this.reader;
    const scope = this.scope;
    const imports = scope.component.imports;
    const exports = scope.component.exports;
    for (let left = readCount(reader, MAX_ITEMS, "declarations"); left > 0 && !hasFailed(); left--) {
      beginItem(reader.offset);
      const kind = reader.byte();
      if (kind === ModuleDeclaration.Import) {
        const moduleName = readName(reader);
        const name = readName(reader);
        addCoreImport(imports, moduleName, name, this.readEntityType());
      } else if (kind === ModuleDeclaration.Export) {
        const name = readName(reader);
        if (exports.has(name)) invalid(`a module type exports ${quote(name)} twice`);
        exports.set(name, coreEntity(this.readEntityType()));
      } else if (kind === ModuleDeclaration.Type) {
        if (reader.peek() === (TypeForm.Subtype as u32)) invalid("a module type cannot declare another");
        readDefinedTypes(reader, scope);
      } else if (kind === ModuleDeclaration.Alias) {
        this.readAlias();
      } else {
        rejectByte(reader, kind, "declaration in a module type");
      }
      this.updateView();
    }
    return Type.withMembers(TypeKind.Module, exports, imports);
  }

  private readAlias(): void {
    expectByte(this.reader, TYPE_SORT, "alias in a module type");
    expectByte(this.reader, OUTER_ALIAS, "alias in a module type");
    const outer = this.scope.enclosing(this.reader.unsigned32());
    const entity = outer ? outer.find(Sort.CoreType, this.reader.unsigned32()) : null;
    if (!entity) return;
    if (entity.type.kind === TypeKind.Module) invalid("a module type cannot alias another");
    this.scope.addEntity(entity);
  }

  private updateView(): void {
    const scope = this.scope;
    const types = this.view.types;
    while (!hasFailed() && types.length < scope.count(Sort.CoreType))
      types.push(scope.coreTypes.definitionOf(scope.find(Sort.CoreType, types.length)!.type));
    this.view.declaredTypeCount = types.length;
  }

  private readEntityType(): EntityType {
    const reader = this.reader;
    const view = this.view;
    const kind = reader.byte() as ExternalKind;
    const entity = new EntityType(kind, this.scope.coreTypes.all);
    this.scope.budget.spend(STEPS_PER_OBJECT);
    if (kind === ExternalKind.Table) {
      const table = readTableType(reader, view);
      entity.type = table.elementType;
      entity.limits = table.limits;
    } else if (kind === ExternalKind.Memory) {
      entity.limits = readMemoryType(reader);
    } else if (kind === ExternalKind.Global) {
      entity.type = readValueType(reader, view);
      entity.isMutable = readMutability(reader);
    } else if (kind === ExternalKind.Function || kind === ExternalKind.Tag) {
      if (kind === ExternalKind.Tag) expectByte(reader, 0, "tag attribute");
      const index = readTypeIndex(reader, view, HeapType.Func);
      if (hasFailed()) return entity;
      if (kind === ExternalKind.Tag && view.types[index].results.length > 0) invalid("non-empty tag result type");
      entity.type = referenceTo(view.types[index]);
    } else {
      rejectByte(reader, kind, "core import or export");
    }
    return entity;
  }
}
