// Joins values that a copy would otherwise link: first each phi with its inputs, then the result of a two-address
// instruction with the input that it overwrites. Values that cannot join become each other's hint.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Instruction, Operand, Tie } from "../machine/instruction";
import { classOfType, NO_LOCATION, NO_REGISTER, RegisterClass } from "../machine/location";
import { seek } from "./interval-index";
import { Group, Interval, Lifetime } from "./live-range";
import { Timeline } from "./timeline";

/** Bounds the intervals that a function's failed joins may visit. Only contrived code comes near it. */
const STEPS_PER_POSITION: i32 = 64;
/** Past that budget, a join is still tried if one side has no more intervals than this. */
const FEW_INTERVALS: i32 = 8;

@unmanaged
class Budget {
  stepsLeft: i32;
}

export function formGroups(timeline: Timeline): void {
  const code = timeline.code;
  for (let i = 0; i < timeline.lifetimes.length; i++) startGroup(timeline, timeline.lifetimes[i]);
  const budget = allocate<Budget>();
  budget.stepsLeft = code.positionCount * STEPS_PER_POSITION;
  for (let i = 0; i < code.blocks.length; i++) {
    if (!code.blocks[i].phiInputs) continue;
    let input = code.blocks[i].phiInputs;
    for (let phi = code.successor(code.blocks[i], 0).phis; phi !== null; phi = phi!.next, input = input!.next) {
      if (input!.location !== NO_LOCATION) continue;
      if (join(groupOf(timeline, phi), groupOf(timeline, input!), budget)) input!.cost = 0;
    }
  }
  for (let i = 0; i < timeline.tied.length; i++) joinTied(timeline, timeline.tied[i], budget);
}

/** @inline */
function startGroup(timeline: Timeline, lifetime: Lifetime): void {
  const group = allocate<Group>();
  let last = lifetime.firstInterval;
  for (group.count = 1; last.next !== null; group.count++) last = last.next!;
  group.first = lifetime.firstInterval;
  group.cursor = lifetime.firstInterval;
  group.end = last.end;
  group.registerClass = classOfType(lifetime.type);
  if (group.registerClass === RegisterClass.Vector) timeline.usesVectorRegisters = true;
  group.isLostInCalls =
    lifetime.type === Type.V128 || (lifetime.type === Type.External && timeline.code.schedule.graph.spillsReferences);
  group.register = NO_REGISTER;
  group.isTemporary = !lifetime.isGlobal && !timeline.crossesCall(last.start, last.end);
  lifetime.group = group;
}

/** @inline */
function groupOf(timeline: Timeline, operand: Operand): Group {
  return timeline.lifetimeOf[operand.value].group.root;
}

/** Two long lives stay apart: one move between them is cheaper than a register that must suit both. */
function joinTied(timeline: Timeline, instruction: Instruction, budget: Budget): void {
  const result = groupOf(timeline, instruction.first);
  let input = groupOf(timeline, instruction.second);
  if (input === result) return;
  if (instruction.tie === Tie.Either) {
    const other = groupOf(timeline, instruction.third);
    if (other === result) return;
    if (other.end <= result.first.start && input.end > result.first.start) input = other;
    else if (other.isTemporary && !input.isTemporary && isLastUse(instruction.third)) input = other;
  }
  if (result.isTemporary || input.isTemporary) join(result, input, budget);
  else introduce(result, input);
}

function isLastUse(operand: Operand): bool {
  return operand.nextOfValue === null;
}

function introduce(first: Group, second: Group): void {
  if (!first.partner) first.partner = second;
  if (!second.partner) second.partner = first;
}

function join(first: Group, second: Group, budget: Budget): bool {
  if (first === second) return true;
  const large = first.count >= second.count ? first : second;
  const small = large === first ? second : first;
  if (mayOverlap(large, small, budget)) {
    introduce(first, second);
    return false;
  }
  const early = first.first.start <= second.first.start ? first : second;
  const late = early === first ? second : first;
  insertAll(large, small);
  late.parent = early;
  early.cursor = large.cursor;
  early.index = large.index;
  early.count += late.count;
  early.end = max(early.end, late.end);
  early.isLostInCalls = early.isLostInCalls || late.isLostInCalls;
  early.isTemporary = early.isTemporary && late.isTemporary;
  if (!early.partner) early.partner = late.partner;
  return true;
}

/** @inline */
function mayOverlap(large: Group, small: Group, budget: Budget): bool {
  if (budget.stepsLeft < 0 && small.count > FEW_INTERVALS) return true;
  let steps = 0;
  for (let interval: Interval | null = small.first; interval !== null; interval = interval.next, steps++) {
    const before = seek(large, interval.start);
    const after = before ? before.next : large.first;
    if ((before !== null && before.end > interval.start) || (after !== null && after.start < interval.end)) {
      budget.stepsLeft -= steps;
      return true;
    }
  }
  return false;
}

/** @inline Makes one list of both, which starts with the earlier of their first intervals. */
function insertAll(large: Group, small: Group): void {
  for (let interval: Interval | null = small.first; interval !== null; ) {
    const next: Interval | null = interval.next;
    const before = seek(large, interval.start);
    interval.next = before ? before.next : large.first;
    if (before) before.next = interval;
    else large.first = interval;
    large.cursor = interval;
    interval = next;
  }
}
