// The type of a function, table, memory, global or tag in a program's terms, and the specification's rules for matching.

import { definedIndexOf } from "../../../model/abi/type-bits";
import { ExternalKind, Global, Initializer, Limits, Module, NO_INDEX, Table, ValueType } from "../module/module";
import { isSubtype, referenceTo, typeName } from "../module/types";
import { describeType, KIND_NAMES } from "../module/wording";
import { Part } from "./part";

export class EntityType {
  /** A table's elements, a global's value, or a reference to the type of a function or tag. */
  type: ValueType = ValueType.Unknown;
  isMutable: bool = false;
  limits: Limits = new Limits();

  constructor(
    readonly kind: ExternalKind,
    private readonly program: Module,
  ) {}

  /** Whether an entity of this type can be imported as `wanted`. */
  meets(wanted: EntityType): bool {
    if (this.kind !== wanted.kind || this.isMutable !== wanted.isMutable) return false;
    const isReadOnly = this.kind === ExternalKind.Function || (this.kind === ExternalKind.Global && !this.isMutable);
    if (isReadOnly) return isSubtype(this.program, this.type, wanted.type);
    const own = this.limits;
    const bound = wanted.limits;
    if (own.isShared !== bound.isShared || own.hasBytePages !== bound.hasBytePages) return false;
    if (this.type !== wanted.type || own.addressType !== bound.addressType || own.minimum < bound.minimum) return false;
    return !bound.hasMaximum || (own.hasMaximum && own.maximum <= bound.maximum);
  }

  /** Changes the entity's own limits so that it meets `wanted` too. Returns false if none would. */
  narrowTo(wanted: EntityType): bool {
    const own = this.limits;
    const bound = wanted.limits;
    own.minimum = max(own.minimum, bound.minimum);
    if (bound.hasMaximum) own.maximum = own.hasMaximum ? min(own.maximum, bound.maximum) : bound.maximum;
    if (bound.hasMaximum) own.hasMaximum = true;
    return this.meets(wanted) && (!own.hasMaximum || own.minimum <= own.maximum);
  }

  /** Defines an entity of this type, and returns its index. A memory, function or tag has no use for `initializer`. */
  addToProgram(initializer: Initializer | null): i32 {
    const program = this.program;
    const limits = copyOf(this.limits);
    if (this.kind === ExternalKind.Memory) return program.addMemory(limits);
    if (this.kind === ExternalKind.Global)
      return program.globals.push(new Global(this.type, this.isMutable, initializer)) - 1;
    if (this.kind === ExternalKind.Tag) return program.tags.push(definedIndexOf(this.type)) - 1;
    if (this.kind === ExternalKind.Function) return program.functionTypes.push(definedIndexOf(this.type)) - 1;
    const table = new Table(this.type, limits);
    table.initializer = initializer;
    return program.tables.push(table) - 1;
  }

  get text(): string {
    const noun = `a ${this.isMutable ? "mutable " : this.limits.isShared ? "shared " : ""}${KIND_NAMES[this.kind]}`;
    if (this.kind === ExternalKind.Global) return `${noun} of ${typeName(this.type)}`;
    if (this.kind === ExternalKind.Function || this.kind === ExternalKind.Tag) {
      const type = this.program.types[definedIndexOf(this.type)];
      const isPlain = type.isFinal && type.groupSize === 1 && type.supertype === NO_INDEX;
      // Types that are spelled alike may still differ in their groups and supertypes.
      return `${noun} ${describeType(type, 0)}${isPlain ? "" : ` of the program's type ${type.canonicalIndex}`}`;
    }
    const limits = this.limits;
    const size = limits.hasMaximum ? `${limits.minimum} to ${limits.maximum}` : `${limits.minimum} or more`;
    const unit = this.kind === ExternalKind.Memory ? limits.pageName : typeName(this.type);
    return `${noun} of ${size} ${unit}${limits.addressType === ValueType.I64 ? " with 64-bit addresses" : ""}`;
  }
}

/** Of an entity of the program, with its very limits, or of one that a part declares. */
export function typeOfEntity(program: Module, part: Part | null, kind: ExternalKind, index: i32): EntityType {
  const module = part ? part.module : program;
  const entity = new EntityType(kind, program);
  if (kind === ExternalKind.Memory) {
    entity.limits = module.memories[index];
  } else if (kind === ExternalKind.Table) {
    entity.type = module.tables[index].elementType;
    entity.limits = module.tables[index].limits;
  } else if (kind === ExternalKind.Global) {
    entity.type = module.globals[index].type;
    entity.isMutable = module.globals[index].isMutable;
  } else {
    entity.type = referenceTo(
      module.types[kind === ExternalKind.Tag ? module.tags[index] : module.functionTypes[index]],
    );
  }
  if (part) entity.type = part.valueType(program, entity.type);
  return entity;
}

function copyOf(limits: Limits): Limits {
  const copy = new Limits();
  copy.minimum = limits.minimum;
  copy.maximum = limits.maximum;
  copy.hasMaximum = limits.hasMaximum;
  copy.isShared = limits.isShared;
  copy.hasBytePages = limits.hasBytePages;
  copy.addressType = limits.addressType;
  return copy;
}
