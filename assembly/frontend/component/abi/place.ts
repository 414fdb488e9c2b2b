// Where a value lies, or is to go, on one side of a call.

import { Violation } from "../../../model/abi/component";
import { NO_INDEX, ValueType } from "../../wasm/module/module";
import { Type } from "../types/type";
import { Code, Numeric } from "./code";
import { Side } from "./side";

const enum PlaceKind {
  /** At an offset from the address in a local. Its range has been checked. */
  Memory,
  /** Flat, in locals that may be wider than it needs, since the cases of a variant share them. */
  Locals,
  /** Flat, on top of the stack. Only for writing, and in order. */
  Stack,
}

const NO_LOCALS: i32[] = [];

export class Place {
  /** Set for parameters that lie apart from each other. */
  private apart: Place[] | null = null;

  private constructor(
    readonly side: Side,
    private readonly kind: PlaceKind,
    private readonly address: i32,
    private readonly offset: u32,
    private readonly locals: i32[],
    private readonly firstLocal: i32,
  ) {}

  static inMemory(side: Side, address: i32): Place {
    return new Place(side, PlaceKind.Memory, address, 0, NO_LOCALS, 0);
  }

  /** In consecutive locals. */
  static inLocals(side: Side, first: i32, count: i32): Place {
    const locals: i32[] = [];
    for (let i = 0; i < count; i++) locals.push(first + i);
    return new Place(side, PlaceKind.Locals, NO_INDEX, 0, locals, 0);
  }

  static onStack(side: Side): Place {
    return new Place(side, PlaceKind.Stack, NO_INDEX, 0, NO_LOCALS, 0);
  }

  /** It can only be asked for its fields. */
  static ofParameters(side: Side, parameters: Place[]): Place {
    const place = Place.onStack(side);
    place.apart = parameters;
    return place;
  }

  /** Of a record, a tuple or a parameter list here. */
  fields(type: Type): Place[] {
    if (this.apart) return this.apart!;
    const places: Place[] = [];
    let next: Place = this;
    for (let i = 0; i < type.children.length; i++) {
      const field = type.children[i]!;
      places.push(next.aligned(this, field));
      next = places[i].behind(field);
    }
    return places;
  }

  get isFlat(): bool {
    return this.kind !== PlaceKind.Memory;
  }

  /** That of a part: so many bytes on, or so many flat values. */
  at(bytes: u64, flatCount: i32): Place {
    return new Place(
      this.side,
      this.kind,
      this.address,
      this.offset + (bytes as u32),
      this.locals,
      this.firstLocal + flatCount,
    );
  }

  /** The first from here on where a field of the type may lie. Only the whole record's place is known to be aligned. */
  aligned(record: Place, type: Type): Place {
    const used = (this.offset - record.offset) as u64;
    return this.at(this.side.layoutOf(type).alignUp(used) - used, 0);
  }

  behind(type: Type): Place {
    const layout = this.side.layoutOf(type);
    return this.at(layout.size, layout.flat.length);
  }

  payloadOf(variant: Type): Place {
    return this.at(this.side.layoutOf(variant).payloadOffset, 1);
  }

  /** Of a list or a string here, the place of the length. */
  get length(): Place {
    return this.at(this.wordBytes, 1);
  }

  /** Pushes a number of so many bytes. A flat one may have other bits above them. */
  read(code: Code, type: ValueType, bytes: u32): Code {
    if (this.isFlat) {
      const local = this.locals[this.firstLocal];
      return code.get(local).coerce(code.typeOf(local), type);
    }
    this.side.pushAddress(code, this.address, this.offset);
    this.side.load(code, type, bytes, this.offset);
    return code;
  }

  /** An address or a length. */
  readWord(code: Code): Code {
    return this.read(code, this.side.addressType, this.wordBytes);
  }

  /** Between this and `endWrite`, push the value. */
  beginWrite(code: Code): Code {
    if (!this.isFlat) this.side.pushAddress(code, this.address, this.offset);
    return code;
  }

  endWrite(code: Code, type: ValueType, bytes: u32): void {
    if (this.kind === PlaceKind.Memory) this.side.store(code, type, bytes, this.offset);
    if (this.kind !== PlaceKind.Locals) return;
    const local = this.locals[this.firstLocal];
    code.coerce(type, code.typeOf(local)).set(local);
  }

  /** An address or a length, from a local of either width. */
  writeWord(code: Code, local: i32): void {
    const type = this.side.addressType;
    this.endWrite(this.beginWrite(code).get(local).coerce(code.typeOf(local), type), type, this.wordBytes);
  }

  /** Pushes the address of a place in memory. */
  pushPointer(code: Code): Code {
    code.get(this.address);
    if (this.offset === 0) return code;
    return code.constant(this.side.addressType, this.offset).op(this.side.isHost ? Numeric.I64Add : Numeric.I32Add);
  }

  /** Pushes all flat values of a type. */
  pushFlat(code: Code, flat: ValueType[]): void {
    for (let i = 0; i < flat.length; i++) this.at(0, i).read(code, flat[i], 0);
  }

  popFlat(code: Code, flat: ValueType[]): void {
    for (let i = flat.length - 1; i >= 0; i--) this.at(0, i).endWrite(code, flat[i], 0);
  }

  private get wordBytes(): u32 {
    return this.side.isHost ? 8 : 4;
  }
}

/** Of parameters or a result that a guest has in its memory. */
export function checkSpilled(code: Code, side: Side, pointer: i32, type: Type): Place {
  const layout = side.layoutOf(type);
  side.checkAlignment(code, pointer, layout.alignment);
  side.checkBounds(code.long(layout.size), pointer, Violation.ValueOutOfBounds);
  return Place.inMemory(side, pointer);
}
