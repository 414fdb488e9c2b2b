// Finds the loop at which an OSR entry begins, and takes the whole frame from the buffer there.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { EntryPlace, MOST_ENCLOSING_LOOPS, OsrEntry } from "../../../ir/builder/osr";
import { Node } from "../../../ir/graph/node";
import { isTraced, Type } from "../../../ir/graph/type";
import { allocate } from "../../../support/arena";
import { FailureKind, fail } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { machineType, Opcode } from "../scan/opcodes";
import { Body } from "./body";
import { Construct } from "./construct";

@unmanaged
export class LoopEntry {
  entry: OsrEntry;
  private loop: u32;
  private loopsPassed: u32;

  /** `loop` counts the function's `loop` instructions from 0. */
  static create(entry: OsrEntry, loop: u32): LoopEntry {
    const search = allocate<LoopEntry>();
    search.entry = entry;
    search.loop = loop;
    return search;
  }

  /** Called in front of each loop, which is the last of the constructs. */
  visit(body: Body, constructs: Vector<Construct>): void {
    const entry = this.entry;
    if (entry.isEntered || this.loopsPassed++ !== this.loop || !this.canEnter(constructs)) return;
    const environment = body.environment;
    entry.enter();
    // Taking a reference may collect, and by then the frame must hold no stale one.
    for (let i = 0; i < body.localTypes.length && body.frameLocals !== null; i++) {
      if (isTraced(body.machineTypeOfLocal(i))) body.setLocal(i, environment.constant(body.machineTypeOfLocal(i), 0));
    }
    for (let i = 0; i < body.localTypes.length; i++)
      body.setLocal(i, this.take(body, EntryPlace.Local, i, body.machineTypeOfLocal(i)));
    for (let i = 0; i < environment.stack.length; i++) {
      environment.stack[i] = this.take(body, EntryPlace.Stack, i, machineType(body.operands.typeAt(i)));
    }
    for (let i = 0, handlers = 0; i < constructs.length; i++) {
      const construct = constructs[i];
      if (construct.kind !== Opcode.Catch && construct.kind !== Opcode.CatchAll) continue;
      construct.attempt.exception = this.take(body, EntryPlace.Exception, handlers++, Type.Reference);
    }
  }

  /** The buffer has a reference as the host knows it. */
  private take(body: Body, place: EntryPlace, index: i32, type: Type): Node {
    const stack = body.environment.stack;
    const word = this.entry.take(place, index, isTraced(type) ? Type.I64 : type);
    if (!isTraced(type)) return word;
    stack.push(body.instance.address);
    stack.push(word);
    body.instance.callRuntime(
      type === Type.Reference ? RuntimeFunction.anyFromHost : RuntimeFunction.externFromHost,
      type,
    );
    this.entry.values.last.conversion = stack.last;
    return stack.pop();
  }

  /** Called at the function's end. */
  checkFound(): void {
    if (this.entry.isEntered) return;
    fail(FailureKind.Unlinkable, `there is no loop ${this.loop} to enter: the function has ${this.loopsPassed}`);
  }

  private canEnter(constructs: Vector<Construct>): bool {
    let enclosing = -1;
    for (let i = 0; i < constructs.length; i++) {
      enclosing += i32(constructs[i].kind === Opcode.Loop);
      if (!constructs[i].outerIsPolymorphic) continue;
      fail(FailureKind.Unlinkable, `loop ${this.loop} cannot be entered: it is dead code, whose stack has no types`);
      return false;
    }
    if (enclosing <= MOST_ENCLOSING_LOOPS) return true;
    fail(
      FailureKind.Limit,
      `loop ${this.loop} lies in ${enclosing} others; an entry's limit is ${MOST_ENCLOSING_LOOPS}`,
    );
    return false;
  }
}
