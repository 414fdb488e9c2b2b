// The names under which a script's instances are imported.

import { EntityDescriptor, ImportDescriptor, ModuleDescriptor } from "../model/abi/descriptors";
import { SuppliedImport } from "../model/abi/embedding";
import { exportNamed } from "./externs";
import { Address, copyForward, load32, load64, store32, store64 } from "./intrinsics";
import { follow, itemOf, lengthOf, textEquals } from "./records";
import { allocate, prepend } from "./store";

/** The name's bytes follow it. */
@unmanaged
class RegisteredName {
  next!: u64;
  instance!: u64;
  length!: u32;
}

/** `registry` is the address of a list. A later registration hides an earlier one of the same name. */
export function registerInstance(
  context: Address,
  registry: Address,
  instance: Address,
  name: Address,
  length: u32,
): void {
  const entry = allocate(context, (length as u64) + offsetof<RegisteredName>());
  store64(entry + offsetof<RegisteredName>("instance"), instance);
  store32(entry + offsetof<RegisteredName>("length"), length);
  copyForward(entry + offsetof<RegisteredName>(), name, length);
  prepend(registry, entry);
}

/** A `SuppliedImport` for each of the module's imports, empty if no registered instance exports it. */
export function supplyImports(context: Address, registry: Address, module: Address): Address {
  const imports = module + offsetof<ModuleDescriptor>("imports");
  const supplied = allocate(context, (lengthOf(imports) as u64) * offsetof<SuppliedImport>());
  for (let i: u32 = 0; i < lengthOf(imports); i++) {
    const wanted = itemOf<ImportDescriptor>(imports, i);
    const exporter = findInstance(registry, wanted + offsetof<ImportDescriptor>("moduleName"));
    const name = wanted + offsetof<EntityDescriptor>("name");
    const item = exporter === 0 ? 0 : exportNamed(exporter, follow(name), lengthOf(name));
    store64(supplied + (i as u64) * offsetof<SuppliedImport>() + offsetof<SuppliedImport>("item"), item);
  }
  return supplied;
}

/** The instance that is registered under a `Text`, or 0. */
function findInstance(registry: Address, name: Address): Address {
  for (let entry = load64(registry); entry !== 0; entry = load64(entry + offsetof<RegisteredName>("next"))) {
    if (textEquals(name, entry + offsetof<RegisteredName>(), load32(entry + offsetof<RegisteredName>("length")))) {
      return load64(entry + offsetof<RegisteredName>("instance"));
    }
  }
  return 0;
}
