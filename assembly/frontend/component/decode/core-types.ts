// All the core types of a component's file, as those of one module: so equal types of different modules are one, and the
// core specification's rules for matching apply as they are.

import { definedIndexOf } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { DefinedType, ExternalKind, FunctionType, Module } from "../../wasm/module/module";
import { TypeInterner } from "../../wasm/module/type-identity";
import { readGroup } from "../../wasm/module/type-section";
import { referenceTo } from "../../wasm/module/types";
import { EntityType, typeOfEntity } from "../../wasm/program/entity-type";
import { addTypesOf } from "../../wasm/program/merged-types";
import { Part } from "../../wasm/program/part";
import { coreImportKey, describeCoreImport } from "../types/core-imports";
import { signatureKey } from "../types/signature";
import { Entities, Entity, Sort, Type, TypeKind } from "../types/type";
import { invalid } from "./problems";

export class CoreTypes {
  readonly all: Module = new Module();
  private readonly interner: TypeInterner = new TypeInterner();
  /** By `signatureKey`. */
  private readonly functions: Map<string, Type> = new Map<string, Type>();

  /** Null on failure. */
  typeOfModule(module: Module): Type | null {
    const part = new Part(null, module);
    addTypesOf(this.all, this.interner, part);
    const imports = new Map<string, Entity>();
    const exports = new Map<string, Entity>();
    for (let i = 0; i < module.imports.length && !hasFailed(); i++) {
      const entry = module.imports[i];
      addCoreImport(imports, entry.moduleName, entry.name, typeOfEntity(this.all, part, entry.kind, entry.index));
    }
    for (let i = 0; i < module.exports.length && !hasFailed(); i++) {
      const entry = module.exports[i];
      exports.set(entry.name, coreEntity(typeOfEntity(this.all, part, entry.kind, entry.index)));
    }
    return hasFailed() ? null : Type.withMembers(TypeKind.Module, exports, imports);
  }

  /** Of a core function that the canonical ABI makes. */
  functionType(signature: FunctionType): Type {
    const key = signatureKey(signature);
    if (!this.functions.has(key)) {
      const types = this.all.types;
      const type = new DefinedType(signature.parameters, signature.results);
      type.canonicalIndex = types.length;
      this.interner.intern(types, types.push(type) - 1);
      this.functions.set(key, this.typeAt(types.length - 1));
    }
    return this.functions.get(key);
  }

  /** Of a core function or a core type. */
  definitionOf(type: Type): DefinedType {
    return this.all.types[definedIndexOf(type.core!.type)];
  }

  /** Reads a recursive group whose indices are those of `all`, and gives its types. */
  addGroup(reader: ByteReader): Type[] {
    const first = this.all.types.length;
    const types: Type[] = [];
    readGroup(reader, this.all, this.interner);
    for (let i = first; i < this.all.types.length && !hasFailed(); i++) types.push(this.typeAt(i));
    return types;
  }

  private typeAt(index: i32): Type {
    const entity = new EntityType(ExternalKind.Function, this.all);
    entity.type = referenceTo(this.all.types[index]);
    return Type.ofCore(entity);
  }
}

export function coreEntity(type: EntityType): Entity {
  return new Entity(type.kind as i32 as Sort, Type.ofCore(type));
}

export function addCoreImport(imports: Entities, moduleName: string, name: string, type: EntityType): void {
  const key = coreImportKey(moduleName, name);
  if (imports.has(key)) invalid(`a module in a component imports ${describeCoreImport(key)} twice`);
  imports.set(key, coreEntity(type));
}
