// A valid component, as the decoder leaves it: the steps that make an instance of it, in order. Each definition makes
// one item, and later ones name it by an `Entity`. Types need no steps, but for resource types, which are new each time.

import { StringEncoding } from "../../model/abi/component";
import { FunctionType, Module, ValueType } from "../wasm/module/module";
import { Budget } from "./limits";
import { Entities, Entity, Type } from "./types/type";

export class Component {
  readonly definitions: Definition[] = [];
  readonly imports: Entities = new Map<string, Entity>();
  readonly exports: Entities = new Map<string, Entity>();
}

/** The outermost component, and what belongs to its file as a whole. */
export class ComponentFile {
  readonly root: Component = new Component();
  /** At any depth, in the file's order. Their bodies are yet to be validated. */
  readonly modules: Module[] = [];
  readonly budget: Budget = new Budget();
}

export abstract class Definition {}

export class ModuleDefinition extends Definition {
  constructor(
    readonly module: Module,
    /** Its place among the file's modules. */
    readonly ordinal: i32,
    readonly byteCount: u32,
  ) {
    super();
  }
}

export class ComponentDefinition extends Definition {
  constructor(readonly component: Component) {
    super();
  }
}

export class ImportDefinition extends Definition {
  constructor(
    readonly name: string,
    /** What it says that it implements, or else its name. */
    readonly interfaceName: string,
  ) {
    super();
  }
}

/** Of a module or a component. */
export class Instantiation extends Definition {
  constructor(
    readonly template: Entity,
    readonly given: Entities,
    readonly type: Type,
  ) {
    super();
  }
}

/** An instance, core or not, that is made of its exports alone. */
export class Bundle extends Definition {
  constructor(readonly members: Entities) {
    super();
  }
}

export class ExportAlias extends Definition {
  constructor(
    readonly instance: Entity,
    readonly name: string,
  ) {
    super();
  }
}

export class OuterAlias extends Definition {
  constructor(
    readonly distance: u32,
    readonly target: Entity,
  ) {
    super();
  }
}

/** An export under a type of its own, whose abstract resource types stand for the entity's. */
export class Ascription extends Definition {
  constructor(
    readonly actual: Entity,
    readonly ascribed: Entity,
  ) {
    super();
  }
}

export class ResourceDefinition extends Definition {
  constructor(
    readonly type: Type,
    readonly destructor: Entity | null,
  ) {
    super();
  }
}

export class CanonicalOptions {
  encoding: StringEncoding = StringEncoding.Utf8;
  memory: Entity | null = null;
  realloc: Entity | null = null;
  postReturn: Entity | null = null;
}

/** By the first byte of a `canon`. */
export const enum CanonKind {
  Lift,
  Lower,
  ResourceNew,
  ResourceDrop,
  ResourceRep,
}

export class Canon extends Definition {
  constructor(
    readonly kind: CanonKind,
    /** Of the function, or the resource type. */
    readonly type: Type,
    /** What is lifted or lowered. */
    readonly callee: Entity | null,
    readonly options: CanonicalOptions,
  ) {
    super();
  }
}

/** Of `resource.new`, `resource.drop` or `resource.rep`. */
export function resourceSignature(kind: CanonKind): FunctionType {
  return new FunctionType([ValueType.I32], kind === CanonKind.ResourceDrop ? [] : [ValueType.I32]);
}
