// What exists once a component has been instantiated. All of it is known when it is compiled.

import { StringEncoding } from "../../../model/abi/component";
import { Export, Limits, NO_INDEX } from "../../wasm/module/module";
import { CanonKind, Component, ModuleDefinition } from "../component";
import { Budget } from "../limits";
import { Substitution } from "../types/substitution";
import { Entity, Sort, Type, TypeKind } from "../types/type";

export abstract class Item {}

/** A function, table, memory, global or tag. */
export abstract class CoreItem extends Item {}

/** One that an instance of a module exports. */
export class ModuleItem extends CoreItem {
  constructor(
    readonly instance: ModuleInstance,
    readonly exported: Export,
  ) {
    super();
  }

  /** Of a memory. */
  get limits(): Limits {
    return this.instance.definition.module.memories[this.exported.index];
  }
}

/** A core function that the canonical ABI makes. */
export class CanonItem extends CoreItem {
  constructor(
    readonly kind: CanonKind,
    readonly owner: ComponentInstance,
    /** Of the function, or the resource type. */
    readonly type: Type,
    readonly callee: FunctionItem | null,
    readonly options: Boundary,
  ) {
    super();
  }
}

/** The canonical options of a lifted or lowered function. */
export class Boundary {
  encoding: StringEncoding = StringEncoding.Utf8;
  memory: ModuleItem | null = null;
  realloc: CoreItem | null = null;
  postReturn: CoreItem | null = null;

  constructor(readonly owner: ComponentInstance) {}
}

export abstract class FunctionItem extends Item {
  constructor(
    /** Its handles are of `RuntimeResource`s. */
    readonly type: Type,
  ) {
    super();
  }
}

export class LiftedFunction extends FunctionItem {
  constructor(
    type: Type,
    readonly callee: CoreItem,
    readonly options: Boundary,
  ) {
    super(type);
  }
}

export class HostFunction extends FunctionItem {
  constructor(
    type: Type,
    readonly name: string,
    /** The `RuntimeFunction` that serves it, or `NO_INDEX` if it traps. */
    readonly binding: i32,
  ) {
    super(type);
  }
}

/** A function that a library's host supplies. */
export class Callback extends HostFunction {
  constructor(
    type: Type,
    name: string,
    /** Among the callbacks and destructors in `X_imports`. */
    readonly index: i32,
    readonly isOptional: bool,
  ) {
    super(type, name, NO_INDEX);
  }
}

/** A resource type of one instance, or of the host. */
export class RuntimeResource extends Type {
  constructor(
    /** From 1 on. */
    readonly number: i32,
    /** Null for the host. */
    readonly implementer: ComponentInstance | null,
    readonly destructor: CoreItem | null,
    /** The host's destructor, a `RuntimeFunction`. */
    readonly hostDestructor: i32 = NO_INDEX,
  ) {
    super(TypeKind.Resource);
    this.seal();
  }
}

/** One that a library's host implements. */
export class EmbedderResource extends RuntimeResource {
  constructor(
    number: i32,
    hostDestructor: i32,
    /** Of its destructor, as a `Callback` has one. */
    readonly index: i32,
  ) {
    super(number, null, null, hostDestructor);
  }
}

/** Only a resource type has anything to tell. */
export class TypeItem extends Item {
  constructor(readonly resource: Type | null) {
    super();
  }
}

export class ModuleTemplate extends Item {
  constructor(readonly definition: ModuleDefinition) {
    super();
  }
}

export class ComponentTemplate extends Item {
  constructor(
    readonly component: Component,
    /** The instance in which it was defined, to which its outer aliases lead. */
    readonly enclosing: ComponentInstance | null,
  ) {
    super();
  }
}

/** An instance as its users see it, core or not. */
export class Exports extends Item {
  readonly members: Map<string, Item> = new Map<string, Item>();
}

export class ModuleInstance {
  /** One for each of the module's imports. */
  readonly imports: CoreItem[] = [];

  constructor(
    readonly definition: ModuleDefinition,
    /** Its place in the order of instantiation. */
    readonly index: i32,
  ) {}
}

export class ComponentInstance {
  /** By definition. It has as many as have been carried out. */
  readonly items: Item[] = [];
  /** Turns the resource types of its component into the real ones. */
  readonly resources: Substitution;
  readonly depth: u32;
  /** Whether it has a `realloc` or a post-return, during which it may not call out. */
  hasCallbacks: bool = false;

  constructor(
    readonly template: ComponentTemplate,
    /** The instance that made it. */
    readonly parent: ComponentInstance | null,
    readonly given: Exports,
    readonly index: i32,
    budget: Budget,
  ) {
    this.resources = new Substitution(budget);
    this.depth = parent ? parent.depth + 1 : 0;
  }

  itemOf(entity: Entity): Item {
    if (entity.sort !== Sort.Type) return this.items[entity.definition];
    return new TypeItem(entity.type.kind === TypeKind.Resource ? this.resources.apply(entity.type) : null);
  }

  /** Whether it is `other`, or lies inside that. */
  isWithin(other: ComponentInstance): bool {
    let instance: ComponentInstance = this;
    while (instance.depth > other.depth) instance = instance.parent!;
    return instance === other;
  }
}

/** All instances of a program. */
export class Instances {
  /** In the order in which they start. */
  readonly modules: ModuleInstance[] = [];
  readonly components: ComponentInstance[] = [];
  /** The outermost component's. */
  exports: Exports = new Exports();
  /** Whether an instance can call one that it lies inside. Any other callee is complete before its caller is. */
  hasCallsOutward: bool = false;
  private resourceCount: i32 = 0;

  nextResourceNumber(): i32 {
    return ++this.resourceCount;
  }
}

/** For a resource type that an instance's `resources` have been applied to. */
export function resourceOf(type: Type): RuntimeResource {
  return type.origin! as RuntimeResource;
}
