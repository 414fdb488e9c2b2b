// Register allocation, from instructions over virtual registers to operands with locations and the moves between them.

import { enables, Optimization, Optimizations } from "../../model/optimizations";
import { hasFailed } from "../../support/failure";
import { Slice } from "../../support/vector";
import { MachineCode } from "../machine/code";
import { Convention } from "../machine/convention";
import { NO_LOCATION, RegisterClass, RegisterSet } from "../machine/location";
import { DecisionLog } from "./decisions";
import { GreedyAllocator } from "./greedy";
import { formGroups } from "./groups";
import { findIntervals } from "./liveness";
import { orderMoves } from "./parallel-move";
import { QuickAllocator } from "./quick";
import { Resolver } from "./resolve";
import { SpillSlots } from "./spill-slots";
import { findStackMaps } from "./stack-maps";
import { Timeline } from "./timeline";

/** `framed` says by block index where calls need the frame; the other blocks are kept free of it if possible. */
export function allocateRegisters(
  code: MachineCode,
  convention: Convention,
  optimizations: Optimizations,
  framed: Slice<bool> | null,
): void {
  if (enables(optimizations, Optimization.GreedyAllocation)) allocateGreedily(code, convention, optimizations, framed);
  else QuickAllocator.create(code, convention).run();
  if (hasFailed()) return;
  orderMoves(code, convention);
  if (code.hasReferences && code.hasCalls) code.stackMaps = findStackMaps(code);
}

function allocateGreedily(
  code: MachineCode,
  convention: Convention,
  optimizations: Optimizations,
  framed: Slice<bool> | null,
): void {
  const timeline = Timeline.create(code);
  if (DecisionLog.current) DecisionLog.current!.timeline = timeline;
  findIntervals(timeline);
  formGroups(timeline);
  code.savedGeneral = allocateClass(timeline, convention, RegisterClass.General, optimizations, framed);
  if (timeline.usesVectorRegisters)
    code.savedVector = allocateClass(timeline, convention, RegisterClass.Vector, optimizations, framed);
  if (hasFailed()) return;
  if (timeline.hasSpills) assignSlots(timeline);
  Resolver.create(timeline, convention).run();
}

/** Gives each group that is in memory somewhere one slot. */
function assignSlots(timeline: Timeline): void {
  let slots: SpillSlots | null = null;
  for (let i = 0; i < timeline.lifetimes.length; i++) {
    const lifetime = timeline.lifetimes[i];
    const group = lifetime.group;
    if (!group.isSpilled || group.slot !== NO_LOCATION) continue;
    if (!slots) slots = SpillSlots.create(timeline.code);
    group.slot = slots.take(lifetime.type, lifetime.definition.position, group.end);
  }
}

/** Returns the callee-saved registers that it used. */
function allocateClass(
  timeline: Timeline,
  convention: Convention,
  registerClass: RegisterClass,
  optimizations: Optimizations,
  framed: Slice<bool> | null,
): RegisterSet {
  let allocator: GreedyAllocator | null = null;
  for (let i = 0; i < timeline.lifetimes.length; i++) {
    const lifetime = timeline.lifetimes[i];
    if (lifetime.group.registerClass !== registerClass) continue;
    if (lifetime.group.parent) {
      lifetime.group = lifetime.group.root;
      continue;
    }
    if (!allocator) allocator = GreedyAllocator.create(timeline, convention.file(registerClass), optimizations);
    allocator.add(lifetime.group, framed);
  }
  if (!allocator) return 0;
  allocator.run();
  return allocator.saved;
}
