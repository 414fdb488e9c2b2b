// The chain of contexts. A context is a record of words: its parent's address, then its slots. Those that a function
// pushes itself are known by their nodes, so leaving a scope, in whatever way, takes no code.

import { Environment } from "../../ir/builder/environment";
import { Node } from "../../ir/graph/node";
import { Access, AliasClass, Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";

const WORD_BYTES: u32 = 8;
/** A closure is a function's reference, and then a context. */
export const CLOSURE_CONTEXT_OFFSET: u32 = 8;

@unmanaged
export class ContextChain {
  private environment: Environment;
  /** The one that the function was called with, and then those of the open scopes. */
  private records: Vector<Node>;
  /** So many of those were complete before the code began to run, so loads from them may move anywhere. */
  private settledCount: i32;

  /** `isSettled` is false for an inlined function, whose caller may have just made the context. */
  static create(environment: Environment, context: Node, isSettled: bool): ContextChain {
    const chain = allocate<ContextChain>();
    chain.environment = environment;
    chain.records = Vector.create<Node>();
    chain.records.push(context);
    chain.settledCount = i32(isSettled);
    return chain;
  }

  get innermost(): Node {
    return this.records.last;
  }

  /** Replaces a record's address and the first values of its slots, which are on the stack, with an open scope. */
  push(valueCount: i32): void {
    const environment = this.environment;
    const stack = environment.stack;
    const first = stack.length - valueCount;
    const record = stack[first - 1];
    environment.store(Access.Whole, record, 0, this.innermost, AliasClass.Immutable);
    // Which slots will be read as immutable is not known yet.
    for (let i = 0; i < valueCount; i++) environment.store(Access.Whole, record, offsetOf(i), stack[first + i]);
    stack.length = first - 1;
    this.records.push(record);
  }

  pop(): void {
    this.records.pop();
    this.settledCount = min(this.settledCount, this.records.length);
  }

  /** At an OSR entry, where only the innermost is given. */
  recover(innermost: Node): void {
    const records = this.records;
    records[records.length - 1] = innermost;
    this.settledCount = records.length;
    for (let i = records.length - 1; i > 0; i--)
      records[i - 1] = this.loadConstant(innermost.type, records[i], 0, true);
  }

  at(depth: i32): Node {
    const index = this.records.length - 1 - depth;
    let record = this.records[max(index, 0)];
    for (let i = index; i < 0; i++) record = this.loadConstant(record.type, record, 0, this.settledCount > 0);
    return record;
  }

  get(type: Type, depth: i32, slot: u32, isImmutable: bool): Node {
    const record = this.at(depth);
    if (!isImmutable) return this.environment.load(type, Access.Whole, record, offsetOf(slot), AliasClass.Contexts);
    return this.loadConstant(type, record, offsetOf(slot), max(this.records.length - 1 - depth, 0) < this.settledCount);
  }

  set(depth: i32, slot: u32, value: Node): void {
    this.environment.store(Access.Whole, this.at(depth), offsetOf(slot), value, AliasClass.Contexts);
  }

  private loadConstant(type: Type, record: Node, offset: u32, isSettled: bool): Node {
    if (isSettled) return this.environment.loadImmutable(type, record, offset);
    return this.environment.load(type, Access.Whole, record, offset, AliasClass.Immutable);
  }
}

function offsetOf(slot: u32): u32 {
  return (1 + slot) * WORD_BYTES;
}
