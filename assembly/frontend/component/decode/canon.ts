// Canonical definitions: lifting, lowering, and the functions on a resource type's handles.

import { StringEncoding } from "../../../model/abi/component";
import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { readCount } from "../../wasm/module/limits";
import { FunctionType, ValueType } from "../../wasm/module/module";
import { describeType } from "../../wasm/module/wording";
import { Canon, CanonicalOptions, CanonKind, resourceSignature } from "../component";
import { ComponentFeature } from "../features";
import { MAX_ITEMS } from "../limits";
import { flatSignature, signatureKey, signatureOf, spillsParameters, spillsResult } from "../types/signature";
import { Entity, Sort, Trait, TypeKind } from "../types/type";
import { expectByte, invalid, refuseItem, rejectByte } from "./problems";
import { Scope } from "./scope";

const enum CanonOption {
  // The encodings come first, as in `StringEncoding`.
  Memory = 3,
  Realloc,
  PostReturn,
  Async,
  Callback,
}

/** The first bytes of the built-ins that Gyre refuses. */
const enum BuiltIn {
  Unused = 0x07,
  LastUnused = 0x08,
  FirstErrorContext = 0x1c,
  LastErrorContext = 0x1e,
  LastAsync = 0x25,
  LastThread = 0x2d,
  FirstSharedThread = 0x40,
  LastSharedThread = 0x42,
}

const FUNCTION_SORT: u32 = 0;

export function readCanon(reader: ByteReader, scope: Scope): void {
  const code = reader.byte() as i32;
  if (code === CanonKind.Lift) readLift(reader, scope);
  else if (code === CanonKind.Lower) readLower(reader, scope);
  else if (code <= CanonKind.ResourceRep) readResourceFunction(reader, scope, code as CanonKind);
  else refuseBuiltIn(reader, code);
}

function refuseBuiltIn(reader: ByteReader, code: i32): void {
  const isUnused = code === BuiltIn.Unused || code === BuiltIn.LastUnused;
  const isSharedThread = code >= BuiltIn.FirstSharedThread && code <= BuiltIn.LastSharedThread;
  if (isUnused || (code > BuiltIn.LastThread && !isSharedThread)) rejectByte(reader, code, "canonical definition");
  else if (code > BuiltIn.LastAsync) refuseItem(ComponentFeature.Threads);
  else if (code >= BuiltIn.FirstErrorContext && code <= BuiltIn.LastErrorContext)
    refuseItem(ComponentFeature.ErrorContexts);
  else refuseItem(ComponentFeature.Async);
}

function readLift(reader: ByteReader, scope: Scope): void {
  expectByte(reader, FUNCTION_SORT, "canon lift");
  const index = reader.unsigned32();
  const options = readOptions(reader, scope);
  const type = scope.findType(reader.unsigned32(), TypeKind.Function);
  const callee = scope.find(Sort.CoreFunction, index);
  if (!type || !callee) return;
  const result = type.result;
  const receivesData = type.parameters.has(Trait.Pointers) || spillsParameters(type);
  checkNeeds(
    options,
    receivesData || spillsResult(type) || (result !== null && result.has(Trait.Pointers)),
    receivesData,
  );
  const signature = flatSignature(type, false);
  checkCoreFunction(scope, callee, signature, "a function that is lifted to this type");
  checkCoreFunction(scope, options.postReturn, new FunctionType(signature.results, []), "its post-return");
  scope.add(Sort.Function, type, new Canon(CanonKind.Lift, type, callee, options));
}

function readLower(reader: ByteReader, scope: Scope): void {
  expectByte(reader, FUNCTION_SORT, "canon lower");
  const index = reader.unsigned32();
  const options = readOptions(reader, scope);
  const callee = scope.find(Sort.Function, index);
  if (!callee) return;
  const type = callee.type;
  const result = type.result;
  const needsMemory = type.has(Trait.Pointers) || spillsParameters(type) || spillsResult(type);
  checkNeeds(options, needsMemory, result !== null && result.has(Trait.Pointers));
  if (options.postReturn) invalid("a lowered function cannot have a post-return");
  const coreType = scope.coreTypes.functionType(flatSignature(type, true));
  scope.add(Sort.CoreFunction, coreType, new Canon(CanonKind.Lower, type, callee, options));
}

function readResourceFunction(reader: ByteReader, scope: Scope, kind: CanonKind): void {
  const index = reader.unsigned32();
  const resource = scope.findType(index, TypeKind.Resource);
  if (!resource) return;
  if (kind !== CanonKind.ResourceDrop && !scope.localResources.has(resource.origin!))
    invalid(`type ${index} is another component's resource type, whose representation is hidden`);
  const coreType = scope.coreTypes.functionType(resourceSignature(kind));
  scope.add(Sort.CoreFunction, coreType, new Canon(kind, resource, null, new CanonicalOptions()));
}

function readOptions(reader: ByteReader, scope: Scope): CanonicalOptions {
  const options = new CanonicalOptions();
  let seen = 0;
  for (let left = readCount(reader, MAX_ITEMS, "options"); left > 0 && !hasFailed(); left--) {
    const code = reader.byte() as i32;
    if (code < CanonOption.Memory) options.encoding = code as StringEncoding;
    else if (code === CanonOption.Memory) options.memory = scope.find(Sort.CoreMemory, reader.unsigned32());
    else if (code === CanonOption.Realloc) options.realloc = scope.find(Sort.CoreFunction, reader.unsigned32());
    else if (code === CanonOption.PostReturn) options.postReturn = scope.find(Sort.CoreFunction, reader.unsigned32());
    else if (code <= CanonOption.Callback) refuseItem(ComponentFeature.Async);
    else rejectByte(reader, code, "canonical option");
    const bit = code < CanonOption.Memory ? 1 : 1 << code;
    if (seen & bit) invalid("a canonical option is given twice");
    seen |= bit;
  }
  const memory = options.memory;
  if (memory !== null && memory.type.core!.limits.addressType === ValueType.I64)
    refuseItem(ComponentFeature.WideAddresses);
  if (memory !== null && memory.type.core!.limits.isShared) invalid("the canonical ABI cannot use a shared memory");
  if (options.realloc !== null && memory === null) invalid("the canonical option realloc needs the option memory");
  const word = ValueType.I32;
  checkCoreFunction(scope, options.realloc, signatureOf([word, word, word, word], [word]), "realloc");
  return options;
}

function checkNeeds(options: CanonicalOptions, needsMemory: bool, needsRealloc: bool): void {
  if (needsMemory && !options.memory) invalid("a function of this type needs the canonical option memory");
  if (needsRealloc && !options.realloc) invalid("a function of this type needs the canonical option realloc");
}

export function checkCoreFunction(scope: Scope, entity: Entity | null, wanted: FunctionType, role: string): void {
  if (!entity || hasFailed()) return;
  const found = scope.coreTypes.definitionOf(entity.type);
  if (signatureKey(found) !== signatureKey(wanted))
    invalid(`${role} must have the core type ${describeType(wanted, 0)}, not ${describeType(found, 0)}`);
}
