// The stubs between a library's code and its host. Each side gets its own stack and its own floating-point mode, as an
// `Entry` on the guest's stack records them.

import { Context, Entry, MOST_NESTED_HOST_BYTES } from "../../model/abi/context";
import { SymbolKind, SystemFunction, symbolFor } from "../../model/abi/symbol";
import { FrameState } from "../machine/frame-rows";
import { Register, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import {
  AND,
  CALL_INDIRECT,
  CMOV,
  CMP,
  ConditionCode,
  LDMXCSR,
  LEA,
  MOV,
  MOV_IMMEDIATE,
  MOV_STORE,
  STMXCSR,
  SUB,
  TEST,
  WIDE,
  withImmediate,
  XOR,
} from "./forms";
import { at, Place } from "./place";
import {
  ANCHOR,
  CONTEXT,
  CONVENTION,
  R8,
  R9,
  R10,
  RAX,
  RCX,
  RDI,
  RDX,
  RSI,
  RSP,
  SCRATCH,
  SHADOW_WORDS,
} from "./registers";
import { restoreRegisters, SAVED_DEPTH, saveRegisters, shift } from "./stub-parts";

/** MXCSR with all exceptions masked, rounding to nearest, and subnormals kept. */
const STANDARD_FLOAT_MODE: i32 = 0x1f80;
/** Its lowest bits only tell which exceptions have happened. */
const FLOAT_CONTROL_BITS: i32 = 0xffc0;
/** What `enter` is given, in an even number of words. */
const ENTER_ARGUMENTS: StaticArray<Register> = [RDI, RSI, RDX, RCX, R8, R9];

function field(record: Register, offset: usize): Place {
  return at(record, offset as i32);
}

/** `findsFloor`: guests run on the thread's own stack, and the system says where that ends. */
export function enter(assembler: Assembler, findsFloor: bool): void {
  const outer = SCRATCH;
  // Where the guest's stack goes on, or 0 if that is the stack at hand.
  const guestStack = R10;
  saveAndKeepStack(assembler);
  shift(assembler, [CONTEXT, R8]);
  assembler.encode(MOV | WIDE, outer, field(CONTEXT, offsetof<Context>("resume")));
  assembler.encode(MOV | WIDE, guestStack, field(CONTEXT, offsetof<Context>("ownStack")));
  assembler.encode(TEST | WIDE, outer, outer);
  const isOutermost = assembler.jumpAhead(ConditionCode.Equal);
  assembler.encode(MOV | WIDE, guestStack, field(outer, offsetof<Entry>("freeStack")));
  assembler.bind(isOutermost);
  assembler.encode(TEST | WIDE, guestStack, guestStack);
  assembler.encode(CMOV | ConditionCode.NotEqual | WIDE, RSP, guestStack);
  assembler.apply(withImmediate(AND | WIDE), RSP, -2 * WORD_BYTES);
  assembler.apply(withImmediate(SUB | WIDE), RSP, offsetof<Entry>() as i32);
  assembler.encode(MOV_STORE | WIDE, outer, field(RSP, offsetof<Entry>("outer")));
  assembler.encode(MOV_STORE | WIDE, ANCHOR, field(RSP, offsetof<Entry>("hostStack")));
  assembler.apply(MOV_IMMEDIATE | WIDE, field(RSP, offsetof<Entry>("exitFrame")), 0);
  assembler.encode(MOV_STORE | WIDE, RSP, field(CONTEXT, offsetof<Context>("resume")));
  assembler.encode(TEST | WIDE, outer, outer);
  const isNested = assembler.jumpAhead(ConditionCode.NotEqual);
  setStackLimit(assembler);
  if (findsFloor) raiseLimitToFloor(assembler, guestStack);
  assembler.bind(isNested);
  chooseCallbackStack(assembler, guestStack);
  takeFloatMode(assembler, RSP);
  assembler.apply(CALL_INDIRECT, R9);
  assembler.encode(XOR, RAX, RAX);
  returnToHost(assembler, RSP);
}

export function leave(assembler: Assembler): void {
  assembler.encode(MOV, RAX, RDI);
  assembler.encode(MOV | WIDE, R10, field(CONTEXT, offsetof<Context>("resume")));
  assembler.encode(MOV | WIDE, ANCHOR, field(R10, offsetof<Entry>("hostStack")));
  assembler.describeFrame(SAVED_DEPTH, FrameState.Anchored);
  returnToHost(assembler, R10);
}

/** It saves all the guest's registers, so that the collector finds them on the guest's stack. */
export function callHost(assembler: Assembler, isMicrosoft: bool): void {
  const entry = R10;
  saveAndKeepStack(assembler);
  assembler.encode(MOV | WIDE, entry, field(CONTEXT, offsetof<Context>("resume")));
  assembler.encode(LEA | WIDE, RAX, at(RSP, SAVED_DEPTH * WORD_BYTES));
  assembler.encode(MOV_STORE | WIDE, RAX, field(entry, offsetof<Entry>("exitFrame")));
  giveFloatModeBack(assembler, entry);
  assembler.encode(MOV | WIDE, RAX, field(entry, offsetof<Entry>("callbackStack")));
  assembler.encode(TEST | WIDE, RAX, RAX);
  const stays = assembler.jumpAhead(ConditionCode.Equal);
  assembler.encode(MOV_STORE | WIDE, RSP, field(entry, offsetof<Entry>("freeStack")));
  shift(assembler, [RSP, RAX]);
  assembler.bind(stays);
  assembler.apply(withImmediate(AND | WIDE), RSP, -2 * WORD_BYTES);
  if (isMicrosoft) {
    assembler.apply(withImmediate(SUB | WIDE), RSP, SHADOW_WORDS * WORD_BYTES);
    shift(assembler, [RAX, RCX, RDI]);
    shift(assembler, [R8, RDX, RSI]);
  }
  assembler.apply(CALL_INDIRECT, isMicrosoft ? RAX : RCX);
  assembler.encode(MOV | WIDE, entry, field(CONTEXT, offsetof<Context>("resume")));
  assembler.apply(MOV_IMMEDIATE | WIDE, field(entry, offsetof<Entry>("freeStack")), 0);
  assembler.apply(MOV_IMMEDIATE | WIDE, field(entry, offsetof<Entry>("exitFrame")), 0);
  takeFloatMode(assembler, entry);
  restoreFromKeptStack(assembler);
}

function saveAndKeepStack(assembler: Assembler): void {
  saveRegisters(assembler, CONVENTION);
  shift(assembler, [ANCHOR, RSP]);
  assembler.describeFrame(SAVED_DEPTH, FrameState.Anchored);
}

function restoreFromKeptStack(assembler: Assembler): void {
  shift(assembler, [RSP, ANCHOR]);
  assembler.setDepth(SAVED_DEPTH);
  restoreRegisters(assembler, CONVENTION);
}

function setStackLimit(assembler: Assembler): void {
  assembler.encode(MOV_STORE | WIDE, ANCHOR, field(CONTEXT, offsetof<Context>("hostStackTop")));
  assembler.encode(MOV_STORE | WIDE, RSP, field(CONTEXT, offsetof<Context>("stackTop")));
  shift(assembler, [RAX, RSP]);
  assembler.encode(SUB | WIDE, RAX, field(CONTEXT, offsetof<Context>("stackBytes")));
  assembler.encode(MOV_STORE | WIDE, RAX, field(CONTEXT, offsetof<Context>("stackLimit")));
}

function raiseLimitToFloor(assembler: Assembler, guestStack: Register): void {
  const limit = field(CONTEXT, offsetof<Context>("stackLimit"));
  for (let i = 0; i < ENTER_ARGUMENTS.length; i++) assembler.push(ENTER_ARGUMENTS[i]);
  assembler.call(symbolFor(SymbolKind.SystemFunction, SystemFunction.FindStackFloor));
  for (let i = ENTER_ARGUMENTS.length - 1; i >= 0; i--) assembler.pop(ENTER_ARGUMENTS[i]);
  assembler.encode(CMP | WIDE, RAX, limit);
  assembler.encode(CMOV | ConditionCode.Less | WIDE, RAX, limit);
  assembler.encode(MOV_STORE | WIDE, RAX, limit);
  assembler.encode(XOR, guestStack, guestStack);
}

function chooseCallbackStack(assembler: Assembler, guestStack: Register): void {
  assembler.encode(XOR, RAX, RAX);
  assembler.encode(MOV_STORE | WIDE, RAX, field(RSP, offsetof<Entry>("freeStack")));
  assembler.encode(MOV | WIDE, SCRATCH, field(CONTEXT, offsetof<Context>("hostStackTop")));
  assembler.encode(SUB | WIDE, SCRATCH, ANCHOR);
  assembler.apply(withImmediate(CMP | WIDE), SCRATCH, MOST_NESTED_HOST_BYTES);
  assembler.encode(CMOV | ConditionCode.Below | WIDE, RAX, ANCHOR);
  assembler.encode(TEST | WIDE, guestStack, guestStack);
  assembler.encode(CMOV | ConditionCode.Equal | WIDE, RAX, guestStack);
  assembler.encode(MOV_STORE | WIDE, RAX, field(RSP, offsetof<Entry>("callbackStack")));
}

function returnToHost(assembler: Assembler, entry: Register): void {
  giveFloatModeBack(assembler, entry);
  assembler.encode(MOV | WIDE, SCRATCH, field(entry, offsetof<Entry>("outer")));
  assembler.encode(MOV_STORE | WIDE, SCRATCH, field(CONTEXT, offsetof<Context>("resume")));
  restoreFromKeptStack(assembler);
}

/** Notes the host's mode, and sets the standard one. Loading MXCSR is slow, and most hosts have that already. */
function takeFloatMode(assembler: Assembler, entry: Register): void {
  const standard = field(entry, offsetof<Entry>("standardFloatMode"));
  assembler.apply(STMXCSR, field(entry, offsetof<Entry>("floatMode")));
  assembler.encode(MOV, SCRATCH, field(entry, offsetof<Entry>("floatMode")));
  assembler.apply(withImmediate(AND), SCRATCH, FLOAT_CONTROL_BITS);
  assembler.apply(withImmediate(XOR), SCRATCH, STANDARD_FLOAT_MODE);
  assembler.encode(MOV_STORE, SCRATCH, field(entry, offsetof<Entry>("hasOtherFloatMode")));
  const isStandard = assembler.jumpAhead(ConditionCode.Equal);
  assembler.apply(MOV_IMMEDIATE, standard, STANDARD_FLOAT_MODE);
  assembler.apply(LDMXCSR, standard);
  assembler.bind(isStandard);
}

function giveFloatModeBack(assembler: Assembler, entry: Register): void {
  assembler.apply(withImmediate(CMP), field(entry, offsetof<Entry>("hasOtherFloatMode")), 0);
  const isStandard = assembler.jumpAhead(ConditionCode.Equal);
  assembler.apply(LDMXCSR, field(entry, offsetof<Entry>("floatMode")));
  assembler.bind(isStandard);
}
