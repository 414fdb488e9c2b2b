// Reads the entries that declare routines, variables and their types, each once.

import { Attribute, Operation, Tag } from "../../model/dwarf";
import { Namespace, POINTER_ENCODING, Routine, ScalarType, SourceVariable } from "../../model/source";
import { ABSENT, NumberMap } from "../../support/number-map";
import { NO_TEXT } from "../../support/utf8-text";
import { Cursor } from "./cursor";
import { EntryReader, NO_ENTRY } from "./entries";
import { Files } from "./files";
import { NONE, Scope, Scopes } from "./scopes";

/** References that are followed in a row, which might else go round in a circle. */
const MOST_HOPS: i32 = 16;
/** Of a complex `long double`. */
const MOST_SCALAR_BYTES: u32 = 32;
const HIGHEST_ENCODING: u32 = 0x12;
/** The first two bytes of mangled names. */
const ITANIUM_PREFIX: u16 = 0x5a5f;
const RUST_PREFIX: u16 = 0x525f;

export class Declarations {
  private readonly routines: Routine[] = [];
  /** These two go by entry. */
  private readonly routineIndices: NumberMap = new NumberMap();
  private readonly types: Map<u32, ScalarType | null> = new Map<u32, ScalarType | null>();
  private readonly namespaces: (Namespace | null)[] = [];
  private readonly expression: Cursor;

  constructor(
    private readonly entries: EntryReader,
    private readonly scopes: Scopes,
    private readonly files: Files,
  ) {
    this.expression = new Cursor(entries.sections);
  }

  routineAt(entry: u32): Routine {
    let index = this.routineIndices.get(entry);
    if (index === ABSENT) index = this.routineIndices.add(entry, this.routines.push(this.readRoutine(entry)) - 1);
    return this.routines[index];
  }

  /** Those that have names, the last first. */
  listVariables(scope: Scope, variables: SourceVariable[]): void {
    const list = this.scopes.variables;
    for (let i = scope.lastVariable; i !== NONE && this.entries.budget.spend(1); i = list.at(i).previous) {
      const variable = this.readVariable(list.at(i).entry);
      if (variable.name.size > 0) variables.push(variable);
    }
  }

  /** A definition leaves out what its declaration has said. */
  private readRoutine(first: u32): Routine {
    const entries = this.entries;
    const routine = new Routine(NO_TEXT);
    let declaration = first;
    let linkageName: usize = 0;
    for (let hops = 0, entry = first; entry !== NO_ENTRY && hops < MOST_HOPS; hops++) {
      entries.readAt(entry);
      declaration = entry;
      if (routine.name === NO_TEXT) routine.name = entries.budget.textAt(entries.string(Attribute.Name));
      if (routine.file === NO_TEXT) routine.file = this.files.pathOf(entries.file(Attribute.DeclarationFile));
      if (routine.line === 0) routine.line = entries.number(Attribute.DeclarationLine);
      if (linkageName === 0) linkageName = entries.string(Attribute.LinkageName);
      entry = entries.reference(
        entries.has(Attribute.Specification) ? Attribute.Specification : Attribute.AbstractOrigin,
      );
    }
    const linked = entries.budget.textAt(linkageName);
    const prefix: u16 = linked.size >= 2 ? load<u16>(linked.start) : 0;
    if (prefix === ITANIUM_PREFIX || prefix === RUST_PREFIX) routine.linkageName = linked;
    if (routine.name === NO_TEXT) routine.name = linked;
    routine.namespace = this.namespaceOf(this.scopes.containerOf(declaration));
    return routine;
  }

  /** The depth of containers is bounded. One with no name is left out. */
  private namespaceOf(index: i32): Namespace | null {
    if (index === NONE) return null;
    const container = this.scopes.containers.at(index);
    if (container.namespace !== NONE) return this.namespaces[container.namespace];
    let namespace = this.namespaceOf(container.outer);
    this.entries.readAt(container.entry);
    const name = this.entries.budget.textAt(this.entries.string(Attribute.Name));
    if (name.size > 0) namespace = new Namespace(name, namespace);
    container.namespace = this.namespaces.push(namespace) - 1;
    return namespace;
  }

  private readVariable(entry: u32): SourceVariable {
    const entries = this.entries;
    const isParameter = entries.readAt(entry) === Tag.Parameter;
    const location = entries.openExpression(Attribute.Location, this.expression);
    const isInFrame = location.byte() === Operation.FrameBaseOffset;
    const offset = location.signed();
    if (entries.has(Attribute.AbstractOrigin)) entries.readAt(entries.reference(Attribute.AbstractOrigin));
    const variable = new SourceVariable(entries.budget.textAt(entries.string(Attribute.Name)), isParameter);
    if (!isInFrame || location.hasMore || location.isBroken || offset !== (offset as i32 as i64)) return variable;
    const type = entries.reference(Attribute.Type);
    if (!this.types.has(type)) this.types.set(type, this.readType(type));
    variable.type = this.types.get(type);
    variable.offset = offset as i32;
    return variable;
  }

  /** Null unless it is a scalar, under whatever names and qualifiers. */
  private readType(first: u32): ScalarType | null {
    const entries = this.entries;
    for (let hops = 0, entry = first; hops < MOST_HOPS; hops++, entry = entries.reference(Attribute.Type)) {
      switch (entries.readAt(entry)) {
        case Tag.BaseType:
          return this.readBaseType();
        case Tag.Pointer:
        case Tag.Reference:
        case Tag.RvalueReference:
          return new ScalarType(NO_TEXT, POINTER_ENCODING, entries.unit.addressBytes);
        case Tag.Typedef:
        case Tag.Enumeration:
        case Tag.Const:
        case Tag.Volatile:
        case Tag.Restrict:
        case Tag.Atomic:
          break;
        default:
          return null;
      }
    }
    return null;
  }

  private readBaseType(): ScalarType | null {
    const entries = this.entries;
    const encoding = entries.number(Attribute.Encoding);
    const bytes = entries.number(Attribute.ByteSize);
    if (encoding === 0 || encoding > HIGHEST_ENCODING || bytes === 0 || bytes > MOST_SCALAR_BYTES) return null;
    return new ScalarType(entries.budget.textAt(entries.string(Attribute.Name)), encoding, bytes);
  }
}
