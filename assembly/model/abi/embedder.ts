// What the code that is made for a component's library shares with the runtime. The *embedder* is that library's host.

import { CodeLink, Flag, List, Ref, Text, Words } from "./record";

/** Each argument from C, and each member of `X_imports`, takes a word. */
export const EMBEDDER_WORD_BYTES: u32 = 8;
/** A result of up to this size needs no scratch memory. */
export const STAGED_BYTES: u32 = 128;

@unmanaged
export class ComponentDescriptor {
  /** The members of `X_imports` behind its first, `user`. */
  callbacks!: List<CallbackDescriptor>;
  /** By `Phrase`. They lie here, and not among the runtime's constants, so that no executable carries them. */
  phrases!: List<PhraseText>;
  /** What destroying the store calls for each instance. */
  release!: CodeLink;
  usesWasi!: Flag;
}

@unmanaged
export class CallbackDescriptor {
  name!: Text;
  isOptional!: Flag;
}

@unmanaged
export class PhraseText {
  text!: Text;
}

/** The start of what `InstanceHeader.embedding` leads to. */
@unmanaged
export class CallState {
  /** Set during a call. One that fails leaves it set, so a guest never runs on from a state that it did not finish. */
  isBusy!: Flag;
  /** What is being checked: an argument, counted from 1, or the result of the callback with the negated index. */
  subject!: i32;
  /** The first of the host's objects in a value that has been checked. They are listed in the order in which they will pass. */
  firstOffered!: u32;
  lastOffered!: u32;
  /** A copy of `X_imports`. */
  imports!: Ref<Words>;
  /** `STAGED_BYTES` for an export's result, and as many behind them for a callback's. */
  staged!: u64;
}

/** The parts of messages. Those up to `TooManyObjects` say why a value is refused. */
export const enum Phrase {
  NullPointer,
  NullRange,
  TooLong,
  BadUtf8,
  BadCharacter,
  BadDiscriminant,
  BadFlags,
  UnknownHandle,
  WrongResource,
  HandleInUse,
  NullObject,
  TooManyObjects,
  Argument,
  CallbackResult,
  IsRefused,
  Callback,
  HasFailed,
  IsMissing,
  WasiIsMissing,
  IsBusy,
  IsBroken,
  BadNetwork,
  OutOfMemory,
}

/** By `Phrase`. */
export function phrases(): string[] {
  return [
    "a null pointer",
    "a list or string with a length but a null pointer",
    "a list or string of 256 MiB or more",
    "invalid UTF-8",
    "invalid char",
    "invalid discriminant",
    "a flag that the type does not have",
    "a handle that has been dropped or given away, or is not this instance's",
    "a handle of another resource type",
    "a handle that the call both takes and uses again",
    "a null resource",
    "more resources than the memory allows",
    "argument ",
    "the result of the callback ",
    " is refused: ",
    "the callback ",
    " has failed",
    " is missing",
    "the component imports WASI; supply its grants",
    "the instance is in the middle of a call, or one has failed in it",
    "a call has failed in this instance, which therefore takes no more",
    "a network is granted as ADDRESS[/BITS][:PORT] in numbers, and at most 1024 are; one is given as ",
    "out of memory for a result, or past the limit on memory",
  ];
}
