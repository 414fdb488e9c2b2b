// How a target's functions share registers and pass values. Arguments that find no register go on the stack, and results
// that find none lie above those. Gyre's functions call each other by one set of `CallRules`, in which the callee pops
// its arguments, so that a tail call may have more of them than its caller. C has a set of its own.

import { Signature, Type } from "../../ir/graph/type";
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
}

export class CallRules {
  /** Whether an argument of one class uses up a register of the other too. */
  countsByPosition: bool = false;
  /** The words below the stack arguments that the caller sets aside for the callee. */
  shadowWords: i32 = 0;
  /** Whether a callee must keep more than the `calleeSaved` registers. Its prologue then stores those, and it is anchored. */
  keepsMore: bool = false;

  constructor(
    readonly generalArguments: StaticArray<Register>,
    readonly vectorArguments: StaticArray<Register>,
    readonly generalResults: StaticArray<Register>,
    readonly vectorResults: StaticArray<Register>,
    readonly calleePops: bool,
  ) {}
}

export class Convention {
  /**
   * Set where the system's unwinder knows nothing of callees that pop arguments, and so may get a caller's stack pointer
   * wrong. A function that such a callee may return to is *anchored*: one callee-saved register keeps its stack pointer.
   * This is the convention without that register.
   */
  anchored: Convention | null = null;

  constructor(
    readonly general: RegisterFile,
    readonly vector: RegisterFile,
    /** Holds the address for an indirect call. Caller-saved, and no argument. */
    readonly callTarget: Register,
    /** Holds the return address while a tail call rearranges the stack. Never allocated. */
    readonly link: Register,
    readonly internal: CallRules,
    /** A C function must keep at least the `calleeSaved` registers, and has at most one result. */
    readonly foreign: CallRules,
  ) {}

  @inline
  rulesFor(signature: Signature): CallRules {
    return signature.isForeign ? this.foreign : this.internal;
  }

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
  private rules: CallRules;
  private area: LocationKind;
  private isAtResults: bool;
  private generalCount: i32;
  private vectorCount: i32;
  /** The stack words so far. */
  private words: i32;

  static begin(rules: CallRules, area: LocationKind): Passing {
    const passing = allocate<Passing>();
    passing.rules = rules;
    passing.area = area;
    passing.words = rules.shadowWords;
    return passing;
  }

  /** Keeps the stack pointer at a multiple of 16 bytes. */
  get alignedWords(): i32 {
    return (this.words + 1) & ~1;
  }

  next(type: Type): Location {
    const registerClass = classOfType(type);
    const rules = this.rules;
    const isGeneral = registerClass === RegisterClass.General;
    let registers = isGeneral ? rules.generalArguments : rules.vectorArguments;
    if (this.isAtResults) registers = isGeneral ? rules.generalResults : rules.vectorResults;
    const taken = isGeneral || rules.countsByPosition ? this.generalCount++ : this.vectorCount++;
    if (taken < registers.length) return inRegister(registerClass, registers[taken]);
    const word = wordsOf(type) === 1 ? this.words : this.alignedWords;
    this.words = word + wordsOf(type);
    return locationOf(this.area, word);
  }

  /** The words that the callee pops, once the arguments have their places. */
  get poppedWords(): i32 {
    return this.rules.calleePops ? this.alignedWords : 0;
  }

  beginResults(): void {
    this.isAtResults = true;
    this.generalCount = 0;
    this.vectorCount = 0;
    this.words = this.alignedWords;
  }
}
