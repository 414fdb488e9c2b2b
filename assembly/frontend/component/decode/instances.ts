// Instances of modules and of components: by instantiation, or as a bundle of exports.

import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { readCount } from "../../wasm/module/limits";
import { readName } from "../../wasm/module/names";
import { quote } from "../../wasm/module/wording";
import { Bundle, Instantiation } from "../component";
import { Budget, MAX_ITEMS, STEPS_PER_OBJECT } from "../limits";
import { describeCoreImport, fieldNameIn, moduleNameIn } from "../types/core-imports";
import { Matcher } from "../types/matching";
import { Substitution } from "../types/substitution";
import { Entities, Entity, Sort, Type, TypeKind } from "../types/type";
import { SORT_NAMES } from "../types/wording";
import { readExternName } from "./names";
import { Namespace } from "./namespace";
import { expectByte, invalid, rejectByte } from "./problems";
import { readCoreSort, Scope } from "./scope";

const enum InstanceForm {
  Instantiation,
  Bundle,
}

const CORE_INSTANCE_SORT: u32 = 0x12;

export function readCoreInstance(reader: ByteReader, scope: Scope): void {
  const form = reader.byte();
  if (form === InstanceForm.Instantiation) instantiateModule(reader, scope);
  else if (form === InstanceForm.Bundle) bundleCoreExports(reader, scope);
  else rejectByte(reader, form, "core instance");
}

export function readInstance(reader: ByteReader, scope: Scope): void {
  const form = reader.byte();
  if (form === InstanceForm.Instantiation) instantiateComponent(reader, scope);
  else if (form === InstanceForm.Bundle) bundleExports(reader, scope);
  else rejectByte(reader, form, "instance");
}

function addUnique(entities: Entities, name: string, entity: Entity | null, noun: string): void {
  if (entities.has(name)) invalid(`there are two ${noun}s named ${quote(name)}`);
  if (entity) entities.set(name, entity);
}

function instantiateModule(reader: ByteReader, scope: Scope): void {
  const index = reader.unsigned32();
  const given = new Map<string, Entity>();
  for (let left = readCount(reader, MAX_ITEMS, "arguments"); left > 0 && !hasFailed(); left--) {
    const name = readName(reader);
    expectByte(reader, CORE_INSTANCE_SORT, "argument of a module");
    addUnique(given, name, scope.find(Sort.CoreInstance, reader.unsigned32()), "argument");
  }
  const module = scope.find(Sort.Module, index);
  if (!module) return;
  const keys = module.type.imports.keys();
  for (let i = 0; i < keys.length && scope.budget.read(keys[i], STEPS_PER_OBJECT); i++) {
    const moduleName = moduleNameIn(keys[i]);
    const name = fieldNameIn(keys[i]);
    const isOffered = given.has(moduleName) && given.get(moduleName).type.exports.has(name);
    const offered = isOffered ? given.get(moduleName).type.exports.get(name).type.core : null;
    const wanted = module.type.imports.get(keys[i]).type.core!;
    if (offered !== null && offered.meets(wanted)) continue;
    const found = offered ? offered.text : "nothing";
    invalid(`module ${index} imports ${describeCoreImport(keys[i])} as ${wanted.text}, but is given ${found}`);
  }
  const type = new Type(TypeKind.CoreInstance);
  type.exports = module.type.exports;
  scope.add(Sort.CoreInstance, type, new Instantiation(module, given, type));
}

function bundleCoreExports(reader: ByteReader, scope: Scope): void {
  const members = new Map<string, Entity>();
  for (let left = readCount(reader, MAX_ITEMS, "exports"); left > 0 && !hasFailed(); left--) {
    const name = readName(reader);
    const sort = readCoreSort(reader);
    if (sort > Sort.CoreTag) invalid(`a core instance cannot export a ${SORT_NAMES[sort]}`);
    addUnique(members, name, scope.find(sort, reader.unsigned32()), "export");
  }
  scope.add(Sort.CoreInstance, Type.withMembers(TypeKind.CoreInstance, members), new Bundle(members));
}

function instantiateComponent(reader: ByteReader, scope: Scope): void {
  const index = reader.unsigned32();
  const given = new Map<string, Entity>();
  for (let left = readCount(reader, MAX_ITEMS, "arguments"); left > 0 && !hasFailed(); left--) {
    const name = readName(reader);
    const entity = scope.readEntity(reader);
    if (entity !== null && entity.sort < Sort.Function && entity.sort !== Sort.Module)
      invalid(`the argument ${quote(name)} is a ${SORT_NAMES[entity.sort]}, which cannot leave its component`);
    addUnique(given, name, entity, "argument");
  }
  const component = scope.find(Sort.Component, index);
  if (!component) return;
  const imports = component.type.imports;
  const names = imports.keys();
  const matcher = new Matcher(scope.budget);
  const substitution = new Substitution(scope.budget);
  for (let i = 0; i < names.length && scope.budget.read(names[i]); i++) {
    const name = names[i];
    const mismatch: string | null = given.has(name)
      ? matcher.findMismatch(given.get(name), imports.get(name))
      : "none is given";
    if (mismatch !== null) invalid(`no argument meets the import ${quote(name)} of component ${index}: ${mismatch}`);
    else if (!hasFailed()) substituteArgument(substitution, given.get(name), imports.get(name), scope.budget);
  }
  substitution.renew(component.type.generated, scope.generated);
  const type = Type.withMembers(TypeKind.Instance, substitution.applyToAll(component.type.exports));
  scope.add(Sort.Instance, type, new Instantiation(component, given, type));
}

/** The types that an import brings become those of the argument, which has matched it. */
function substituteArgument(substitution: Substitution, argument: Entity, imported: Entity, budget: Budget): void {
  const pairs: Entity[] = [argument, imported];
  while (pairs.length > 0) {
    const wanted = pairs.pop();
    const offered = pairs.pop();
    if (wanted.sort === Sort.Type) substitution.replace(wanted.type, offered.type);
    if (wanted.isAbstract) substitution.replaceResource(wanted.type, offered.type);
    if (wanted.sort !== Sort.Instance) continue;
    const names = wanted.type.exports.keys();
    for (let i = 0; i < names.length && budget.read(names[i]); i++) {
      pairs.push(offered.type.exports.get(names[i]));
      pairs.push(wanted.type.exports.get(names[i]));
    }
  }
}

function bundleExports(reader: ByteReader, scope: Scope): void {
  const members = new Map<string, Entity>();
  const names = new Namespace(members, "export");
  for (let left = readCount(reader, MAX_ITEMS, "exports"); left > 0 && scope.budget.spend(STEPS_PER_OBJECT); left--) {
    const name = readExternName(reader);
    const entity = scope.readEntity(reader);
    if (entity) names.add(name, new Entity(entity.sort, entity.type, entity.definition));
  }
  scope.add(Sort.Instance, Type.withMembers(TypeKind.Instance, members), new Bundle(members));
}
