// The outermost component's imports and exports as one flat list, with both the type that each declares and its item.

import { Budget, STEPS_PER_OBJECT } from "../limits";
import { Entities, Entity, Sort } from "../types/type";
import { Exports, Instances, Item } from "./items";

/** An instance that is imported or exported, or else the component's own list of imports or exports. */
export class Interface {
  constructor(
    /** Empty for the latter. One inside another has a `#` between their names. */
    readonly name: string,
    readonly isImport: bool,
  ) {}

  titleOf(member: string): string {
    return this.name === "" ? member : `${this.name}#${member}`;
  }
}

export class Member {
  constructor(
    readonly owner: Interface,
    readonly name: string,
    /** An export may have more than its type tells, and only this type's parts have the names that the outside knows. */
    readonly declared: Entity,
    readonly item: Item,
  ) {}

  get title(): string {
    return this.owner.titleOf(this.name);
  }
}

/** The functions and types, in the order of their declarations, and so the imports first. */
export function listWorld(instances: Instances, budget: Budget): Member[] {
  const root = instances.components[0];
  const members: Member[] = [];
  const pending: Member[] = [];
  pushMembers(pending, new Interface("", false), root.template.component.exports, instances.exports, budget);
  pushMembers(pending, new Interface("", true), root.template.component.imports, root.given, budget);
  while (pending.length > 0) {
    const member = pending.pop();
    const sort = member.declared.sort;
    if (sort === Sort.Function || sort === Sort.Type) members.push(member);
    if (sort !== Sort.Instance || !budget.read(member.title)) continue;
    const inner = new Interface(member.title, member.owner.isImport);
    pushMembers(pending, inner, member.declared.type.exports, member.item as Exports, budget);
  }
  return members;
}

function pushMembers(pending: Member[], owner: Interface, entities: Entities, items: Exports, budget: Budget): void {
  const names = entities.keys();
  for (let i = names.length - 1; i >= 0 && budget.read(names[i], STEPS_PER_OBJECT); i--)
    pending.push(new Member(owner, names[i], entities.get(names[i]), items.members.get(names[i])));
}
