// Which types the outside of a component can name. An import or export may mention a resource, record, variant, enum or
// flags type only by an alias that an earlier import or export has made, and an import only by that of an import.

import { Budget } from "../limits";
import { Entity, Sort, Trait, Type, TypeKind } from "./type";

export class Visibility {
  private readonly imported: Set<Type> = new Set<Type>();
  /** The imported ones too. */
  private readonly exported: Set<Type> = new Set<Type>();
  /** The first so many of `generated`. */
  private readonly ownResources: Set<Type> = new Set<Type>();
  private ownCount: i32 = 0;

  /** `generated`: the resource types that each instance makes anew, which no import can know. The list grows. */
  constructor(
    private readonly generated: Type[],
    private readonly budget: Budget,
  ) {}

  /** Names the types that the entity brings. Returns the first that it mentions and that has no name, if there is one. */
  admit(root: Entity, isImport: bool): Type | null {
    const named = isImport ? this.imported : this.exported;
    const pending: Entity[] = [root];
    while (this.ownCount < this.generated.length) this.ownResources.add(this.generated[this.ownCount++]);
    while (pending.length > 0 && this.budget.spend(1)) {
      const entity = pending.pop();
      if (entity.sort === Sort.Instance) {
        const members = entity.type.exports.values();
        while (members.length > 0) pending.push(members.pop());
        continue;
      }
      const nameless = this.findNameless(entity.type, named);
      if (nameless) return nameless;
      if (entity.sort !== Sort.Type) continue;
      if (isImport && entity.type.kind === TypeKind.Resource && this.ownResources.has(entity.type.origin!))
        return entity.type;
      named.add(entity.type);
      this.exported.add(entity.type);
    }
    return null;
  }

  /** Among the parts of `root`. Component and module types have been checked on their own. */
  private findNameless(root: Type, named: Set<Type>): Type | null {
    const pending: Type[] = [root];
    while (pending.length > 0) {
      const type = pending.pop();
      if (type.kind >= TypeKind.Component) continue;
      const parts = type.parts();
      if (!this.budget.spend(1 + parts.length)) break;
      for (let i = 0; i < parts.length; i++) {
        if (type.kind === TypeKind.Instance || !needsName(parts[i].kind)) pending.push(parts[i]);
        else if (!named.has(parts[i])) return parts[i];
      }
    }
    return null;
  }
}

function needsName(kind: TypeKind): bool {
  const hasLabels = kind === TypeKind.Record || kind === TypeKind.Variant || kind === TypeKind.Enum;
  return hasLabels || kind === TypeKind.Flags || kind === TypeKind.Resource;
}

/** Whether a type mentions a resource type that it does not declare itself. */
export function hasFreeResources(root: Type, budget: Budget): bool {
  const declared = new Set<Type>();
  const mentioned: Type[] = [];
  const pending: Type[] = [root];
  while (pending.length > 0) {
    const type = pending.pop();
    if (!type.has(Trait.Resources)) continue;
    const parts = type.parts();
    if (!budget.spend(1 + parts.length)) break;
    if (type.kind === TypeKind.Resource) mentioned.push(type.origin!);
    const members = type.imports.values().concat(type.exports.values());
    for (let i = 0; i < members.length; i++) if (members[i].isAbstract) declared.add(members[i].type.origin!);
    for (let i = 0; i < type.generated.length; i++) declared.add(type.generated[i]);
    while (parts.length > 0) pending.push(parts.pop());
  }
  for (let i = 0; i < mentioned.length; i++) if (!declared.has(mentioned[i])) return true;
  return false;
}
