// One list of imports or exports. Its names are strongly unique, and an annotated one fits its function's type.

import { hasFailed } from "../../../support/failure";
import { quote } from "../../wasm/module/wording";
import { Entities, Entity, Sort, Type, TypeKind } from "../types/type";
import { SORT_NAMES } from "../types/wording";
import { ExternName, METHOD_PREFIX, STATIC_PREFIX } from "./names";
import { invalid } from "./problems";

export class Namespace {
  /** The names so far, by their keys. */
  private readonly names: Map<string, string> = new Map<string, string>();
  private readonly resourceNames: Map<Type, string> = new Map<Type, string>();

  constructor(
    readonly entities: Entities,
    private readonly noun: string,
  ) {}

  add(name: ExternName, entity: Entity): void {
    if (hasFailed()) return;
    const subject = `the ${this.noun} ${quote(name.text)}`;
    if (entity.sort < Sort.Function && entity.sort !== Sort.Module)
      invalid(`${subject} is a ${SORT_NAMES[entity.sort]}, which cannot leave its component`);
    if (this.names.has(name.key)) invalid(`${subject} conflicts with the earlier ${quote(this.names.get(name.key))}`);
    if (name.implemented !== null && entity.sort !== Sort.Instance)
      invalid(`${subject} is no instance, so it cannot implement an interface`);
    const problem = name.annotation !== "" ? this.checkAnnotation(name, entity) : null;
    if (problem !== null) invalid(`${subject} ${problem}`);
    this.names.set(name.key, name.text);
    this.entities.set(name.text, entity);
  }

  /** Lets later functions be its constructor, methods and static functions. */
  nameResource(name: string, resource: Type): void {
    this.resourceNames.set(resource, name);
  }

  private checkAnnotation(name: ExternName, entity: Entity): string | null {
    if (entity.sort !== Sort.Function) return "is not a function";
    if (name.annotation === STATIC_PREFIX) {
      const isKnown = this.entities.has(name.resource) && this.resourceNames.has(this.entities.get(name.resource).type);
      return isKnown ? null : `belongs to no earlier ${this.noun} of a resource type`;
    }
    const isMethod = name.annotation === METHOD_PREFIX;
    const handle = isMethod ? receiverOf(entity.type) : constructedBy(entity.type);
    if (!handle)
      return isMethod ? 'must take a borrowed handle "self" first' : "must return an owned handle, or a result of one";
    if (!this.resourceNames.has(handle.element)) return `uses a resource type that is no earlier ${this.noun}`;
    const used = this.resourceNames.get(handle.element);
    return used === name.resource ? null : `uses the resource type ${quote(used)}`;
  }
}

function receiverOf(type: Type): Type | null {
  const parameters = type.parameters;
  if (parameters.labels.length === 0 || parameters.labels[0] !== "self") return null;
  return parameters.children[0]!.kind === TypeKind.Borrow ? parameters.children[0] : null;
}

function constructedBy(type: Type): Type | null {
  let result = type.result;
  if (result !== null && result.kind === TypeKind.Result) result = result.children[0];
  return result !== null && result.kind === TypeKind.Own ? result : null;
}
