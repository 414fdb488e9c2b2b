// The stubs between a library's code and its host. Each side gets its own stack and its own floating-point mode, as an
// `Entry` on the guest's stack records them.

import { Context, Entry, MOST_NESTED_HOST_BYTES } from "../../model/abi/context";
import { FrameState } from "../machine/frame-rows";
import { Register, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import { ADD, B_CONDITION, BLR, CBNZ, ConditionCode, inverted, LOAD, STR_W, STR_X, SUB, SUBS, WIDE } from "./forms";
import { Frame } from "./frame";
import { withArithmeticImmediate } from "./immediates";
import { CONTEXT, CONVENTION, SCRATCH, SP, ZERO } from "./registers";
import {
  buildEntryFrame,
  ENTRY_WORDS,
  fullFrame,
  keepStack,
  moveStack,
  OUTER_STACK,
  returnToKeptStack,
} from "./stub-parts";

// `mrs` and `msr` for FPCR, without their register. The standard mode is 0.
const READ_FLOAT_MODE: u32 = 0xd53b_4400;
const WRITE_FLOAT_MODE: u32 = 0xd51b_4400;
// These hold no argument.
const ENTRY: Register = 9;
const OUTER_ENTRY: Register = 10;
/** Where the other side's stack goes on, or 0 if that is the stack at hand. */
const OTHER_STACK: Register = 11;
const TEMPORARY: Register = 12;

function loadField(assembler: Assembler, target: Register, record: Register, offset: usize): void {
  assembler.access(STR_X | LOAD, target, record, offset as i64, SCRATCH);
}

function storeField(assembler: Assembler, source: Register, record: Register, offset: usize): void {
  assembler.access(STR_X, source, record, offset as i64, SCRATCH);
}

export function enter(assembler: Assembler): void {
  const isOutermost = assembler.newLabel();
  const stays = assembler.newLabel();
  const isNested = assembler.newLabel();
  keepStack(assembler, buildEntryFrame(assembler));
  assembler.move(CONTEXT, 4);
  loadField(assembler, OUTER_ENTRY, CONTEXT, offsetof<Context>("resume"));
  loadField(assembler, OTHER_STACK, CONTEXT, offsetof<Context>("ownStack"));
  assembler.reach(inverted(CBNZ | WIDE | OUTER_ENTRY), isOutermost);
  loadField(assembler, OTHER_STACK, OUTER_ENTRY, offsetof<Entry>("freeStack"));
  assembler.bind(isOutermost);
  assembler.reach(inverted(CBNZ | WIDE | OTHER_STACK), stays);
  moveStack(assembler, SP, OTHER_STACK);
  assembler.bind(stays);
  assembler.addImmediate(ADD | WIDE, SP, SP, -(offsetof<Entry>() as i64));
  moveStack(assembler, ENTRY, SP);
  storeField(assembler, OUTER_ENTRY, ENTRY, offsetof<Entry>("outer"));
  storeField(assembler, OUTER_STACK, ENTRY, offsetof<Entry>("hostStack"));
  storeField(assembler, ZERO, ENTRY, offsetof<Entry>("exitFrame"));
  storeField(assembler, ENTRY, CONTEXT, offsetof<Context>("resume"));
  assembler.reach(CBNZ | WIDE | OUTER_ENTRY, isNested);
  setStackLimit(assembler);
  assembler.bind(isNested);
  chooseCallbackStack(assembler);
  takeFloatMode(assembler);
  assembler.encode(BLR, 0, 5);
  assembler.moveImmediate(0, 0);
  moveStack(assembler, ENTRY, SP);
  returnToHost(assembler);
}

export function leave(assembler: Assembler): void {
  loadField(assembler, ENTRY, CONTEXT, offsetof<Context>("resume"));
  loadField(assembler, OUTER_STACK, ENTRY, offsetof<Entry>("hostStack"));
  assembler.describeFrame(fullFrame(assembler, ENTRY_WORDS).depth(true), FrameState.Anchored);
  returnToHost(assembler);
}

/** It saves the guest's general registers, so that the collector finds them on the guest's stack. */
export function callHost(assembler: Assembler): void {
  const stays = assembler.newLabel();
  const frame = new Frame(assembler);
  frame.planSaves(CONVENTION.general.calleeSaved, 0, 0);
  frame.build();
  keepStack(assembler, frame);
  loadField(assembler, ENTRY, CONTEXT, offsetof<Context>("resume"));
  assembler.addImmediate(ADD | WIDE, OTHER_STACK, SP, frame.depth(true) * WORD_BYTES);
  storeField(assembler, OTHER_STACK, ENTRY, offsetof<Entry>("exitFrame"));
  giveFloatModeBack(assembler);
  loadField(assembler, OTHER_STACK, ENTRY, offsetof<Entry>("callbackStack"));
  assembler.reach(inverted(CBNZ | WIDE | OTHER_STACK), stays);
  storeField(assembler, OUTER_STACK, ENTRY, offsetof<Entry>("freeStack"));
  moveStack(assembler, SP, OTHER_STACK);
  assembler.bind(stays);
  assembler.encode(BLR, 0, 3);
  loadField(assembler, ENTRY, CONTEXT, offsetof<Context>("resume"));
  storeField(assembler, ZERO, ENTRY, offsetof<Entry>("freeStack"));
  storeField(assembler, ZERO, ENTRY, offsetof<Entry>("exitFrame"));
  takeFloatMode(assembler);
  returnToKeptStack(assembler, frame);
  frame.drop();
}

function setStackLimit(assembler: Assembler): void {
  storeField(assembler, OUTER_STACK, CONTEXT, offsetof<Context>("hostStackTop"));
  storeField(assembler, ENTRY, CONTEXT, offsetof<Context>("stackTop"));
  loadField(assembler, TEMPORARY, CONTEXT, offsetof<Context>("stackBytes"));
  assembler.encode(SUB | WIDE, TEMPORARY, ENTRY, TEMPORARY);
  storeField(assembler, TEMPORARY, CONTEXT, offsetof<Context>("stackLimit"));
}

function chooseCallbackStack(assembler: Assembler): void {
  const stays = assembler.newLabel();
  storeField(assembler, ZERO, ENTRY, offsetof<Entry>("freeStack"));
  storeField(assembler, ZERO, ENTRY, offsetof<Entry>("callbackStack"));
  assembler.reach(inverted(CBNZ | WIDE | OTHER_STACK), stays);
  loadField(assembler, TEMPORARY, CONTEXT, offsetof<Context>("hostStackTop"));
  assembler.encode(SUB | WIDE, TEMPORARY, TEMPORARY, OUTER_STACK);
  assembler.encode(withArithmeticImmediate(SUBS | WIDE, MOST_NESTED_HOST_BYTES), ZERO, TEMPORARY);
  assembler.reach(B_CONDITION | ConditionCode.AboveOrEqual, stays);
  storeField(assembler, OUTER_STACK, ENTRY, offsetof<Entry>("callbackStack"));
  assembler.bind(stays);
}

function returnToHost(assembler: Assembler): void {
  const frame = fullFrame(assembler, ENTRY_WORDS);
  giveFloatModeBack(assembler);
  loadField(assembler, OUTER_ENTRY, ENTRY, offsetof<Entry>("outer"));
  storeField(assembler, OUTER_ENTRY, CONTEXT, offsetof<Context>("resume"));
  returnToKeptStack(assembler, frame);
  assembler.access(STR_X | LOAD, CONTEXT, SP, WORD_BYTES, SCRATCH);
  frame.drop();
}

/** Notes the host's mode, and sets the standard one. Writing FPCR is slow, and most hosts have that already. */
function takeFloatMode(assembler: Assembler): void {
  assembler.plain(READ_FLOAT_MODE | TEMPORARY);
  assembler.access(STR_W, TEMPORARY, ENTRY, offsetof<Entry>("floatMode") as i64, SCRATCH);
  setFloatModeIfOther(assembler, ZERO);
}

function giveFloatModeBack(assembler: Assembler): void {
  assembler.access(STR_W | LOAD, TEMPORARY, ENTRY, offsetof<Entry>("floatMode") as i64, SCRATCH);
  setFloatModeIfOther(assembler, TEMPORARY);
}

/** The host's mode is in `TEMPORARY`. */
function setFloatModeIfOther(assembler: Assembler, mode: Register): void {
  const isStandard = assembler.newLabel();
  assembler.reach(inverted(CBNZ | TEMPORARY), isStandard);
  assembler.plain(WRITE_FLOAT_MODE | mode);
  assembler.bind(isStandard);
}
