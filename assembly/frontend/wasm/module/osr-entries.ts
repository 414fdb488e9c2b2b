// Adds OSR entries to a module: exported functions that take a buffer's address and share the body of another.

import { OsrRequest } from "../../../model/options";
import { FailureKind, fail } from "../../../support/failure";
import { findFunction } from "./function-names";
import { DefinedType, Export, ExternalKind, Module, NO_INDEX, OsrPoint, ValueType } from "./module";

/** The module's bodies have been validated, so none of them can name the new function or its type. */
export function addOsrEntry(module: Module, request: OsrRequest): void {
  const source = findFunction(module, request.functionName);
  const body = source - module.importedFunctionCount;
  if (body < 0 || module.osrPoints.has(source)) {
    fail(FailureKind.Unlinkable, `the module defines no function "${request.functionName}" to enter`);
    return;
  }
  for (let i = 0; i < module.exports.length; i++) {
    if (module.exports[i].name !== request.name) continue;
    fail(FailureKind.Unlinkable, `an OSR entry cannot be called "${request.name}": an export has that name`);
    return;
  }
  const index = module.functionCount;
  module.functionTypes.push(entryType(module, module.typeOfFunction(source).results));
  module.isReferenced.push(true);
  module.bodies.starts.push(module.bodies.starts[body]);
  module.bodies.sizes.push(module.bodies.sizes[body]);
  module.names.starts.push(module.names.starts[source]);
  module.names.sizes.push(module.names.sizes[source]);
  module.exports.push(new Export(request.name, ExternalKind.Function, index));
  module.osrPoints.set(index, new OsrPoint(source, request.loop));
}

/** The index of the type from an address to the results, which is added if the module lacks it. */
function entryType(module: Module, results: StaticArray<ValueType>): i32 {
  const types = module.types;
  for (let i = 0; i < types.length; i++) {
    const type = types[i];
    const isPlain = type.isFinal && type.groupSize === 1 && type.supertype === NO_INDEX;
    const takesAddress = type.parameters.length === 1 && type.parameters[0] === ValueType.I64;
    if (isPlain && takesAddress && areEqual(type.results, results)) return i;
  }
  const type = new DefinedType([ValueType.I64], results);
  type.canonicalIndex = types.length;
  type.signatureId = types.length + 1;
  module.declaredTypeCount = types.push(type);
  return type.canonicalIndex;
}

function areEqual(first: StaticArray<ValueType>, second: StaticArray<ValueType>): bool {
  if (first.length !== second.length) return false;
  for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
  return true;
}
