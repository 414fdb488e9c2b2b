// How a target's functions share registers and pass values. Arguments that find no register go on the stack, and the
// callee pops them, so that a tail call may have more of them than its caller. Results that find none lie above those.
// A foreign call leaves the popping to the caller, and has at most one result.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import {
  classOfType,
  inRegister,
  Location,
  LocationKind,
  locationOf,
  Register,
  RegisterClass,
  RegisterSet,
  wordsOf,
} from "./location";

export function setOf(registers: StaticArray<Register>): RegisterSet {
  let set: RegisterSet = 0;
  for (let i = 0; i < registers.length; i++) set |= 1 << registers[i];
  return set;
}

function pack(set: RegisterSet, among: RegisterSet): u32 {
  let packed: u32 = 0;
  for (let rest = set; rest !== 0; rest &= rest - 1) packed |= 1 << popcnt(among & ((rest & -rest) - 1));
  return packed;
}

/** The roles of the registers of one class. */
export class RegisterFile {
  callerSaved: RegisterSet = 0;
  /** A callee keeps one word of each, so none holds a vector across a call. */
  calleeSaved: RegisterSet = 0;
  arithmeticClobbers: RegisterSet = 0;
  /** Never allocated: moves and the expansions of instructions may use it at any time. */
  scratch: Register = 0;
  arguments: StaticArray<Register> = [];
  /** How many of those the C convention has. */
  foreignArgumentCount: i32 = 8;
  results: StaticArray<Register> = [];
}

export class Convention {
  constructor(
    readonly general: RegisterFile,
    readonly vector: RegisterFile,
    /** Holds the address for an indirect call. Caller-saved, and no argument. */
    readonly callTarget: Register,
    /** Holds the return address while a tail call rearranges the stack. Never allocated. */
    readonly link: Register,
  ) {}

  /** A bit for each callee-saved register that is in the sets: the general ones in order, then the vector ones. */
  packSaved(general: RegisterSet, vector: RegisterSet): u32 {
    const vectorShift = popcnt(this.general.calleeSaved);
    return pack(general, this.general.calleeSaved) | (pack(vector, this.vector.calleeSaved) << vectorShift);
  }

  @inline
  file(registerClass: RegisterClass): RegisterFile {
    return registerClass === RegisterClass.General ? this.general : this.vector;
  }
}

/** Hands out the places of one call's arguments, and then those of its results. */
@unmanaged
export class Passing {
  private convention: Convention;
  private area: LocationKind;
  private isForeign: bool;
  private isAtResults: bool;
  private generalCount: i32;
  private vectorCount: i32;
  /** The stack words so far. */
  private words: i32;

  static begin(convention: Convention, area: LocationKind, isForeign: bool): Passing {
    const passing = allocate<Passing>();
    passing.convention = convention;
    passing.area = area;
    passing.isForeign = isForeign;
    return passing;
  }

  /** Keeps the stack pointer at a multiple of 16 bytes. */
  get alignedWords(): i32 {
    return (this.words + 1) & ~1;
  }

  next(type: Type): Location {
    const registerClass = classOfType(type);
    const file = this.convention.file(registerClass);
    const registers = this.isAtResults ? file.results : file.arguments;
    const taken = registerClass === RegisterClass.General ? this.generalCount++ : this.vectorCount++;
    const count = this.isForeign ? min(file.foreignArgumentCount, registers.length) : registers.length;
    if (taken < count) return inRegister(registerClass, registers[taken]);
    const word = wordsOf(type) === 1 ? this.words : this.alignedWords;
    this.words = word + wordsOf(type);
    return locationOf(this.area, word);
  }

  /** The words that the callee pops, once the arguments have their places. */
  get poppedWords(): i32 {
    return this.isForeign ? 0 : this.alignedWords;
  }

  beginResults(): void {
    this.isAtResults = true;
    this.generalCount = 0;
    this.vectorCount = 0;
    this.words = this.alignedWords;
  }
}
