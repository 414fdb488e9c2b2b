// At -O0, a function that has a frame in linear memory keeps that frame's address in its own, where a debugger finds
// it at any time. It does so with or without DWARF, which must not change the code.

import { binary } from "../../../ir/builder/fold";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, Type } from "../../../ir/graph/type";
import { showsVariables } from "../../../model/optimizations";
import { hasFailed } from "../../../support/failure";
import { NO_INDEX } from "../module/module";
import { FrameBase } from "../scan/frame-base";
import { widen } from "./addresses";
import { Body } from "./body";

/** The offset of the instruction whose value is to be kept, or 0. The reader stands at the first. */
export function findFrameBaseSetter(body: Body): i32 {
  if (!body.builds || !showsVariables(body.context.optimizations)) return 0;
  const base = FrameBase.find(body.reader);
  return base !== null && body.module.sourceMap.memoryAt(base.offset) !== NO_INDEX ? base.offset : 0;
}

export function keepFrameBase(body: Body, value: Node): void {
  const environment = body.environment;
  if (hasFailed() || !environment.isReachable) return;
  const memory = body.instance.memoryAddress(body.module.sourceMap.memoryAt(body.frameBaseSetter));
  const address = binary(environment, Op.Add, memory, value.type === Type.I32 ? widen(environment, value) : value);
  environment.graph.frameBaseOffset = environment.graph.frameBytes;
  environment.store(Access.Whole, environment.reserveFrameBytes(sizeof<u64>()), 0, address);
}
