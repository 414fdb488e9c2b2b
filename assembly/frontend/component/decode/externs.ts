// Imports, exports and aliases.

import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { NO_INDEX } from "../../wasm/module/module";
import { readName } from "../../wasm/module/names";
import { quote } from "../../wasm/module/wording";
import { Ascription, ExportAlias, ImportDefinition, OuterAlias } from "../component";
import { Matcher } from "../types/matching";
import { Entity, Sort, Type, TypeKind } from "../types/type";
import { hasFreeResources } from "../types/visibility";
import { SORT_NAMES } from "../types/wording";
import { readExternName } from "./names";
import { invalid, readPresence, rejectByte } from "./problems";
import { readSort, Scope, ScopeKind } from "./scope";

const enum TypeBound {
  Equal,
  Resource,
}

const enum AliasTarget {
  Export,
  CoreExport,
  Outer,
}

export function readImport(reader: ByteReader, scope: Scope): void {
  const name = readExternName(reader);
  const declared = readExternType(reader, scope);
  if (!declared) return;
  const implemented = name.implemented;
  const definition = new ImportDefinition(name.text, implemented !== null ? implemented : name.text);
  scope.addExtern(name, declared, scope.component.definitions.push(definition) - 1, true);
}

export function readExportDeclaration(reader: ByteReader, scope: Scope): void {
  const name = readExternName(reader);
  const declared = readExternType(reader, scope);
  if (declared) scope.addExtern(name, declared, NO_INDEX, false);
}

export function readExport(reader: ByteReader, scope: Scope): void {
  const name = readExternName(reader);
  const actual = scope.readEntity(reader);
  const ascribed = readPresence(reader, "type of an export") ? readExternType(reader, scope) : null;
  if (!actual || hasFailed()) return;
  const mismatch = ascribed ? new Matcher(scope.budget).findMismatch(actual, ascribed) : null;
  if (mismatch !== null) invalid(`the export ${quote(name.text)} does not have the type that it is given: ${mismatch}`);
  const entity = scope.addExtern(
    name,
    ascribed ? ascribed : new Entity(actual.sort, actual.type),
    actual.definition,
    false,
  );
  if (ascribed) scope.component.definitions.push(new Ascription(actual, entity));
}

/** Null on failure. */
function readExternType(reader: ByteReader, scope: Scope): Entity | null {
  const sort = readSort(reader);
  let type: Type | null = null;
  if (sort === Sort.Module) type = scope.findType(reader.unsigned32(), TypeKind.Module);
  else if (sort === Sort.Function) type = scope.findType(reader.unsigned32(), TypeKind.Function);
  else if (sort === Sort.Component) type = scope.findType(reader.unsigned32(), TypeKind.Component);
  else if (sort === Sort.Instance) type = scope.findType(reader.unsigned32(), TypeKind.Instance);
  else if (sort === Sort.Type) return readTypeBound(reader, scope);
  else reader.reject(`malformed import or export: it cannot be a ${SORT_NAMES[sort]}`);
  return type ? new Entity(sort, type) : null;
}

function readTypeBound(reader: ByteReader, scope: Scope): Entity | null {
  const bound = reader.byte();
  if (bound === TypeBound.Equal) {
    const equal = scope.find(Sort.Type, reader.unsigned32());
    return equal ? new Entity(Sort.Type, equal.type) : null;
  }
  if (bound !== TypeBound.Resource) rejectByte(reader, bound, "type bound");
  const entity = new Entity(Sort.Type, Type.resource());
  entity.isAbstract = true;
  return hasFailed() ? null : entity;
}

export function readAlias(reader: ByteReader, scope: Scope): void {
  const sort = readSort(reader);
  const target = reader.byte();
  if (target === AliasTarget.Outer) readOuterAlias(reader, scope, sort);
  else if (target === AliasTarget.Export) readExportAlias(reader, scope, sort, Sort.Instance);
  else if (target === AliasTarget.CoreExport) readExportAlias(reader, scope, sort, Sort.CoreInstance);
  else rejectByte(reader, target, "alias");
}

function readExportAlias(reader: ByteReader, scope: Scope, sort: Sort, holder: Sort): void {
  const index = reader.unsigned32();
  const name = readName(reader);
  if (scope.kind !== ScopeKind.Component && sort !== Sort.Type && sort !== Sort.Instance)
    invalid("an alias of an export in a type can only be of a type or an instance");
  const instance = scope.find(holder, index);
  if (!instance) return;
  const exports = instance.type.exports;
  if (!exports.has(name) || exports.get(name).sort !== sort)
    invalid(`${SORT_NAMES[holder]} ${index} exports no ${SORT_NAMES[sort]} ${quote(name)}`);
  else scope.add(sort, exports.get(name).type, sort !== Sort.Type ? new ExportAlias(instance, name) : null);
}

function readOuterAlias(reader: ByteReader, scope: Scope, sort: Sort): void {
  const isType = sort === Sort.Type || sort === Sort.CoreType;
  if (!isType && sort !== Sort.Module && sort !== Sort.Component)
    reader.reject(`malformed outer alias: no ${SORT_NAMES[sort]} can have one`);
  const distance = reader.unsigned32();
  const index = reader.unsigned32();
  if (!isType && scope.kind !== ScopeKind.Component) invalid("an outer alias in a type can only be of a type");
  const outer = scope.enclosing(distance);
  const target = outer ? outer.find(sort, index) : null;
  if (!target) return;
  const leavesComponent = distance > 0 && scope.enclosing(distance - 1)!.kind === ScopeKind.Component;
  if (sort === Sort.Type && leavesComponent && hasFreeResources(target.type, scope.budget))
    invalid(`type ${index} of an outer component mentions a resource type, so it must be imported`);
  scope.add(sort, target.type, isType ? null : new OuterAlias(distance, target));
}
