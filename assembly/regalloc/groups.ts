// Joins values that a copy would otherwise link: first each phi with its inputs, then the result of a two-address
// instruction with the input that it overwrites. Values that cannot join become each other's hint.

import { Type } from "../graph/type";
import { Instruction, Operand, Tie } from "../machine/instruction";
import { classOfType, NO_LOCATION, NO_REGISTER } from "../machine/location";
import { allocate } from "../support/arena";
import { Group, Interval, Lifetime } from "./live-range";
import { Timeline } from "./timeline";

/** Bounds the intervals that all merges of a function may visit. Only contrived code comes near it. */
const STEPS_PER_POSITION: i32 = 64;

let stepsLeft: i32 = 0;

export function formGroups(timeline: Timeline): void {
  const code = timeline.code;
  for (let i = 0; i < timeline.lifetimes.length; i++) startGroup(timeline, timeline.lifetimes[i]);
  stepsLeft = code.positionCount * STEPS_PER_POSITION;
  for (let i = 0; i < code.blocks.length; i++) {
    if (!code.blocks[i].phiInputs) continue;
    let input = code.blocks[i].phiInputs;
    for (let phi = code.successor(code.blocks[i], 0).phis; phi !== null; phi = phi!.next, input = input!.next) {
      if (input!.location !== NO_LOCATION) continue;
      if (join(groupOf(timeline, phi), groupOf(timeline, input!))) input!.cost = 0;
    }
  }
  for (let i = 0; i < timeline.tied.length; i++) joinTied(timeline, timeline.tied[i]);
}

/** @inline */
function startGroup(timeline: Timeline, lifetime: Lifetime): void {
  const group = allocate<Group>();
  let last = lifetime.firstInterval;
  while (last.next) last = last.next!;
  group.first = lifetime.firstInterval;
  group.cursor = lifetime.firstInterval;
  group.end = last.end;
  group.registerClass = classOfType(lifetime.type);
  group.isWide = lifetime.type === Type.V128;
  group.register = NO_REGISTER;
  group.isTemporary = !lifetime.isGlobal && !timeline.crossesCall(last.start, last.end);
  lifetime.group = group;
}

/** @inline */
function groupOf(timeline: Timeline, operand: Operand): Group {
  return timeline.lifetimeOf[operand.value].group.root;
}

/** Two long lives stay apart: one move between them is cheaper than a register that must suit both. */
function joinTied(timeline: Timeline, instruction: Instruction): void {
  const result = groupOf(timeline, instruction.first);
  let input = groupOf(timeline, instruction.second);
  if (input === result) return;
  if (instruction.tie === Tie.Either) {
    const other = groupOf(timeline, instruction.third);
    if (other === result) return;
    if (other.end <= result.first.start && input.end > result.first.start) input = other;
    else if (other.isTemporary && !input.isTemporary && isLastUse(instruction.third)) input = other;
  }
  if (result.isTemporary || input.isTemporary) join(result, input);
  else introduce(result, input);
}

function isLastUse(operand: Operand): bool {
  return operand.nextOfValue === null;
}

function introduce(first: Group, second: Group): void {
  if (!first.partner) first.partner = second;
  if (!second.partner) second.partner = first;
}

function join(first: Group, second: Group): bool {
  if (first === second) return true;
  const early = first.first.start <= second.first.start ? first : second;
  const late = early === first ? second : first;
  // Merges come in the order of the code, so the place of the last is a short way from that of the next.
  let before = early.cursor.start <= late.first.start ? early.cursor : early.first;
  for (; before.next !== null && before.next!.start <= late.first.start && stepsLeft > 0; stepsLeft--) {
    before = before.next!;
  }
  early.cursor = before;
  if (mayOverlap(before, late.first)) {
    introduce(first, second);
    return false;
  }
  interleave(before, late.first);
  late.parent = early;
  early.end = max(early.end, late.end);
  early.isTemporary = early.isTemporary && late.isTemporary;
  if (!early.partner) early.partner = late.partner;
  return true;
}

function mayOverlap(first: Interval, second: Interval): bool {
  let left: Interval | null = first;
  let right: Interval | null = second;
  while (left !== null && right !== null) {
    if (--stepsLeft < 0) return true;
    if (left.end <= right.start) left = left.next;
    else if (right.end <= left.start) right = right.next;
    else return true;
  }
  return false;
}

/** Merges two sorted lists. The first starts first. */
function interleave(first: Interval, second: Interval): void {
  let tail = first;
  let other: Interval | null = second;
  while (other) {
    const next = tail.next;
    if (next === null || next.start > other.start) {
      tail.next = other;
      other = next;
    }
    tail = tail.next!;
  }
}
