// The entries of a type section. Component and instance types nest, and each that is open is a scope.

import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { readCount } from "../../wasm/module/limits";
import { Module, ValueType } from "../../wasm/module/module";
import { readValueType } from "../../wasm/module/types";
import { ResourceDefinition } from "../component";
import { ComponentFeature } from "../features";
import { MAX_ITEMS } from "../limits";
import { signatureOf } from "../types/signature";
import { Sort, Type } from "../types/type";
import { checkCoreFunction } from "./canon";
import { readAlias, readExportDeclaration, readImport } from "./externs";
import { readCoreType } from "./module-types";
import { beginItem, invalid, readPresence, refuseItem, rejectByte } from "./problems";
import { Scope, ScopeKind } from "./scope";
import { readFunctionType, readValueDefinition } from "./value-types";

const enum TypeOpening {
  Resource = 0x3f,
  Function = 0x40,
  Component = 0x41,
  Instance = 0x42,
  AsyncFunction = 0x43,
}

const enum Declaration {
  CoreType,
  Type,
  Alias,
  Import,
  Export,
}

export function readTypeDefinition(reader: ByteReader, outer: Scope): void {
  let scope = beginType(reader, outer);
  while (scope !== outer && !hasFailed()) {
    if (scope.declarationsLeft > 0) {
      scope.declarationsLeft--;
      scope = readDeclaration(reader, scope);
    } else {
      scope.parent!.add(Sort.Type, scope.close());
      scope = scope.parent!;
    }
  }
}

/** Like `readDeclaration`, this returns the scope in which to go on. */
function beginType(reader: ByteReader, scope: Scope): Scope {
  const code = reader.byte() as i32;
  if (code === TypeOpening.Component || code === TypeOpening.Instance) {
    const inner = scope.open(code === TypeOpening.Component ? ScopeKind.ComponentType : ScopeKind.InstanceType);
    inner.declarationsLeft = readCount(reader, MAX_ITEMS, "declarations");
    return inner;
  }
  if (code === TypeOpening.Resource) readResource(reader, scope);
  else if (code === TypeOpening.AsyncFunction) refuseItem(ComponentFeature.Async);
  else if (code === TypeOpening.Function) scope.add(Sort.Type, readFunctionType(reader, scope));
  else scope.add(Sort.Type, readValueDefinition(reader, scope, code));
  return scope;
}

function readDeclaration(reader: ByteReader, scope: Scope): Scope {
  beginItem(reader.offset);
  const kind = reader.byte();
  if (kind === Declaration.Type) return beginType(reader, scope);
  if (kind === Declaration.CoreType) readCoreType(reader, scope);
  else if (kind === Declaration.Alias) readAlias(reader, scope);
  else if (kind === Declaration.Export) readExportDeclaration(reader, scope);
  else if (kind === Declaration.Import && scope.kind === ScopeKind.ComponentType) readImport(reader, scope);
  else rejectByte(reader, kind, "declaration");
  return scope;
}

function readResource(reader: ByteReader, scope: Scope): void {
  const representation = readValueType(reader, new Module());
  const hasDestructor = readPresence(reader, "destructor");
  const index = hasDestructor ? reader.unsigned32() : 0;
  if (scope.kind !== ScopeKind.Component) invalid("only a component can define a resource type, and not a type");
  if (representation === ValueType.I64) refuseItem(ComponentFeature.WideAddresses);
  else if (representation !== ValueType.I32) invalid("a resource's representation must be i32");
  const destructor = hasDestructor ? scope.find(Sort.CoreFunction, index) : null;
  checkCoreFunction(scope, destructor, signatureOf([ValueType.I32], []), "a destructor");
  const type = Type.resource();
  scope.generated.push(type);
  scope.localResources.add(type);
  scope.add(Sort.Type, type, new ResourceDefinition(type, destructor));
}
