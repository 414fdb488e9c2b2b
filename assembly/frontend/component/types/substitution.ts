// Replaces types inside others: an import's with the argument that meets it, or a resource type with a new one. A type
// in which nothing changes stays the same object, and so keeps whatever name it has.

import { Budget, STEPS_PER_OBJECT } from "../limits";
import { Entities, Entity, Type } from "./type";

export class Substitution {
  /** What has become of each type so far. */
  private readonly outcomes: Map<Type, Type> = new Map<Type, Type>();
  /** By origin. */
  private readonly resources: Map<Type, Type> = new Map<Type, Type>();

  constructor(private readonly budget: Budget) {}

  replace(type: Type, replacement: Type): void {
    this.outcomes.set(type, replacement);
  }

  /** All its aliases become aliases of the replacement. */
  replaceResource(resource: Type, replacement: Type): void {
    this.resources.set(resource.origin!, replacement.origin!);
  }

  /** Replaces each with a new resource type, and appends that to `fresh`. */
  renew(resources: Type[], fresh: Type[]): void {
    for (let i = 0; i < resources.length && this.budget.spend(STEPS_PER_OBJECT); i++) {
      fresh.push(Type.resource());
      this.replaceResource(resources[i], fresh[fresh.length - 1]);
    }
  }

  /** After a failure, the type as it is. */
  apply(root: Type): Type {
    const outcomes = this.outcomes;
    const pending: Type[] = [root];
    while (pending.length > 0) {
      const type = pending[pending.length - 1];
      const height = pending.length;
      if (!outcomes.has(type)) {
        const parts = type.parts();
        if (!this.budget.spend(1 + parts.length)) return root;
        for (let i = 0; i < parts.length; i++) if (!outcomes.has(parts[i])) pending.push(parts[i]);
        if (pending.length > height) continue;
        outcomes.set(type, this.rebuild(type, parts));
      }
      pending.pop();
    }
    return outcomes.get(root);
  }

  applyToAll(entities: Entities): Entities {
    const names = entities.keys();
    const changed = new Map<string, Entity>();
    for (let i = 0; i < names.length && this.budget.read(names[i], STEPS_PER_OBJECT); i++) {
      const entity = entities.get(names[i]);
      const copy = new Entity(entity.sort, this.apply(entity.type));
      copy.isAbstract = entity.isAbstract;
      changed.set(names[i], copy);
    }
    return changed;
  }

  /** Its parts have their outcomes. */
  private rebuild(type: Type, parts: Type[]): Type {
    const origin = type.origin;
    if (origin) return this.resources.has(origin) ? this.resources.get(origin).alias() : type;
    let isChanged = false;
    for (let i = 0; i < parts.length; i++) if (this.outcomes.get(parts[i]) !== parts[i]) isChanged = true;
    if (!isChanged || !this.budget.spend(STEPS_PER_OBJECT + type.children.length)) return type;
    const copy = type.alias();
    copy.children = type.children.slice();
    for (let i = 0; i < copy.children.length; i++) {
      const child = copy.children[i];
      if (child) copy.children[i] = this.outcomes.get(child);
    }
    if (type.imports.size > 0) copy.imports = this.applyToAll(type.imports);
    if (type.exports.size > 0) copy.exports = this.applyToAll(type.exports);
    return copy;
  }
}
