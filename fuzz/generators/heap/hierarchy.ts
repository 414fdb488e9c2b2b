// Draws a module's struct and array types. A field that cannot be null refers only to earlier types, so that every type
// has a finite value.

import type { Choices } from "#samples";
import * as types from "./types.js";
import { ANY, ARRAY, EQ, EXN, EXTERN, type Field, FUNC, type HeapType, I31, METHOD, STRUCT } from "./types.js";

/** Of 16 bytes each. They push the fields behind them out of one mask of slots. */
const PADDING_FIELDS = 16;

export class Hierarchy {
  /** A supertype comes before its subtypes. */
  readonly defined: HeapType[] = [];
  /** The `defined` ones that have their fields by now. */
  private readonly complete: HeapType[] = [];

  constructor(private readonly choices: Choices) {
    const arrays = choices.list(1 + choices.below(3), () => this.declare("array", ARRAY));
    const structs = this.declareStructs();
    // The first array holds numbers, and a second one references.
    for (const [i, array] of arrays.entries()) {
      const type = i === 0 || (i === 2 && choices.oneIn(2)) ? this.numberStorage() : this.reference(this.complete);
      this.finish(array, [{ type, isMutable: i === 0 || !choices.oneIn(6) }]);
    }
    for (const struct of structs) this.finish(struct, this.fieldsOf(struct));
    const parent = choices.pick(arrays);
    if (choices.oneIn(4)) this.finish(this.declare("array", parent), parent.fields);
  }

  /** Mostly one that the module defines. */
  reference(mayBeNonNull = this.defined): types.Reference {
    const { choices } = this;
    const heap = choices.weighted<HeapType>([
      [10, () => choices.pick(this.defined)],
      [5, () => choices.pick([ANY, ANY, EQ, EQ, STRUCT, ARRAY, I31])],
      [2, () => choices.pick([EXTERN, EXTERN, FUNC, METHOD, EXN])],
    ]);
    const canBeMade = mayBeNonNull.includes(heap) || [ANY, EQ, I31, EXTERN, FUNC, METHOD].includes(heap);
    return { heap, isNullable: !canBeMade || choices.oneIn(2) };
  }

  valueType(): types.ValueType {
    return this.choices.oneIn(4) ? this.choices.pick(types.NUMBER_TYPES) : this.reference();
  }

  /** Arrays of numbers stand alone, so two that look alike are one type, also across modules. */
  text(): string {
    const standsAlone = (heap: HeapType): boolean =>
      heap.parent === ARRAY && !types.isReference(types.elementOf(heap).type);
    const signature = "(func (param anyref i32) (result i32))";
    const definitions = (heaps: HeapType[]): string => heaps.map((heap) => this.definition(heap)).join("\n");
    return `(type $method (sub ${signature})) (type $override (sub $method ${signature}))
${definitions(this.defined.filter(standsAlone))}
(rec ${definitions(this.defined.filter((heap) => !standsAlone(heap)))})`;
  }

  private definition(heap: HeapType): string {
    const stored = heap.fields.map(({ type, isMutable }) =>
      isMutable ? `(mut ${types.textOf(type)})` : types.textOf(type),
    );
    const body = heap.kind === "array" ? `(array ${stored[0]})` : `(struct (field ${stored.join(" ")}))`;
    const isFinal = !this.defined.some(({ parent }) => parent === heap) && this.choices.oneIn(2);
    const parent = heap.parent?.kind === "abstract" ? "" : heap.parent?.name;
    return `(type ${heap.name} (sub ${isFinal ? "final" : ""} ${parent} ${body}))`;
  }

  private declare(kind: HeapType["kind"], parent: HeapType): HeapType {
    const heap = { name: `$t${this.defined.length}`, kind, parent, fields: [] };
    this.defined.push(heap);
    return heap;
  }

  private finish(heap: HeapType, fields: Field[]): void {
    heap.fields = fields;
    this.complete.push(heap);
  }

  private declareStructs(): HeapType[] {
    const { choices } = this;
    const structs = [this.declare("struct", STRUCT)];
    const chain = choices.oneIn(6) ? 7 + choices.below(5) : 0;
    for (let i = 0; i < chain; i++) structs.push(this.declare("struct", structs[i] as HeapType));
    for (let rest = 1 + choices.below(3); rest > 0; rest--) {
      structs.push(this.declare("struct", choices.oneIn(3) ? STRUCT : choices.pick(structs)));
    }
    return structs;
  }

  private numberStorage(): types.StorageType {
    return this.choices.pick<types.StorageType>([...types.NUMBER_TYPES, "i8", "i16"]);
  }

  private field(): Field {
    const { choices } = this;
    const type = choices.below(5) < 2 ? this.numberStorage() : this.reference(choices.oneIn(2) ? this.complete : []);
    return { type, isMutable: !choices.oneIn(3) };
  }

  private fieldsOf({ parent }: HeapType): Field[] {
    const { choices } = this;
    const isRoot = parent === STRUCT;
    const inherited = (parent as HeapType).fields.map((field) => this.narrowed(field));
    if (isRoot && choices.oneIn(3)) inherited.push(this.methodTable(STRUCT));
    const isFull = inherited.length > 5;
    const isPadded = !isFull && choices.oneIn(24);
    const padding = choices.list<Field>(isPadded ? PADDING_FIELDS : 0, () => ({ type: "v128", isMutable: false }));
    const count = isRoot || isPadded ? 1 + choices.below(3) : isFull ? Number(choices.oneIn(4)) : choices.below(3);
    return [...inherited, ...padding, ...choices.list(count, () => this.field())];
  }

  private methodTable(parent: HeapType): Field {
    const table = this.declare("methods", parent);
    const method = { type: types.nonNull(METHOD), isMutable: false };
    this.finish(table, parent === STRUCT ? [method, method] : parent.fields);
    return { type: types.nonNull(table), isMutable: false };
  }

  /** A subtype may give an immutable field a narrower type. */
  private narrowed(field: Field): Field {
    const { type } = field;
    if (field.isMutable || !types.isReference(type) || !this.choices.oneIn(3)) return field;
    if (type.heap.kind === "methods") return this.methodTable(type.heap);
    const below = this.complete.filter((heap) => types.isBelow(heap, type.heap));
    return below.length > 0 ? { ...field, type: { ...type, heap: this.choices.pick(below) } } : field;
  }
}
