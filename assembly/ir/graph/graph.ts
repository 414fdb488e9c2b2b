// The sea of nodes of one function. Ids are topological: every edge points to a lower id, but for the back edges of
// loops and their phis. So passes run forwards, and the order of ids within a block is a valid schedule.

import { Heat } from "../../model/profile/heat";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { Node, Origin } from "./node";
import { Op } from "./operator";
import { Signature, Type } from "./type";

/** A function whose body was built in place of a call. */
@unmanaged
export class Inlining {
  functionIndex: i32;
  /** Its nodes' origins start here, and end where those of the next inlining start. */
  firstOrigin: Origin;
  /** Null if the graph's own function made the call. */
  caller: Inlining | null;
  /** The position of the call that it replaces. */
  callSite: Origin;
}

/** Which instructions the compiled function notes the origins of. It has no effect on the code. */
export const enum OriginDetail {
  None,
  /** Those that may trap or call: enough for a backtrace. */
  Traps,
  All,
}

export const NO_FRAME_BASE: i32 = -1;

/** The objects that exist before any code runs, and never move. A constant may refer to one. */
export abstract class StaticObjects {
  /** Whether the field at this offset is immutable, and holds a constant of this type and size. */
  abstract hasConstant(object: u32, offset: u32, type: Type, bytes: i32): bool;
  abstract constantAt(object: u32, offset: u32, type: Type, bytes: i32): i64;
}

@unmanaged
export class Graph {
  /** Indexed by id: the start comes first, and the end last. */
  nodes: Vector<Node>;
  /** Given to the nodes that are added. */
  origin: Origin;
  /** The size of the part of the frame that `FrameAddress` nodes point into. */
  frameBytes: i32;
  /** The first so many words of those bytes hold references, and the next so many hold `externref`s. */
  frameReferences: i32;
  frameExternals: i32;
  /** Where those bytes hold the address from which a debugger finds the source's variables. */
  frameBaseOffset: i32;
  originDetail: OriginDetail;
  heat: Heat;
  /** Whether the heap is accessed or allocated from. Passes that only serve objects have nothing to do otherwise. */
  usesHeap: bool;
  /** Likewise for fresh records, and how many of them have been removed. */
  hasRecords: bool;
  unmadeRecordCount: i32;
  /** Whether an upper half of 32 bits is multiplied, and whether a carry is made a number, as in wide arithmetic. */
  hasProductOfHalves: bool;
  hasCarry: bool;
  /** Whether such halves have been found to make a product of 128 bits. */
  hasWideProduct: bool;
  /** The collector cannot find what a callee has saved, so no reference stays in a register across a call. */
  spillsReferences: bool;
  /** Whether it is known that no callee makes a tail call, and so pops other stack arguments than it was given. */
  meetsNoTailCalls: bool;
  /** Whether the host calls it, so that no limit of the stack has been set for it yet. */
  comesFromHost: bool;
  /** The front end keeps it alive. */
  staticObjects: StaticObjects | null;
  signature: Signature;
  /** By ascending origin. */
  inlinings: Vector<Inlining>;

  static create(signature: Signature, expectedNodes: i32): Graph {
    const graph = allocate<Graph>();
    graph.nodes = Vector.create<Node>(expectedNodes);
    graph.signature = signature;
    graph.comesFromHost = signature.isForeign;
    graph.frameBaseOffset = NO_FRAME_BASE;
    graph.inlinings = Vector.create<Inlining>();
    return graph;
  }

  /** For a copy: takes over all but the nodes. */
  inherit(original: Graph): void {
    this.frameBytes = original.frameBytes;
    this.frameReferences = original.frameReferences;
    this.frameExternals = original.frameExternals;
    this.frameBaseOffset = original.frameBaseOffset;
    this.originDetail = original.originDetail;
    this.heat = original.heat;
    this.unmadeRecordCount = original.unmadeRecordCount;
    this.spillsReferences = original.spillsReferences;
    this.meetsNoTailCalls = original.meetsNoTailCalls;
    this.comesFromHost = original.comesFromHost;
    this.staticObjects = original.staticObjects;
    this.hasWideProduct = original.hasWideProduct;
    this.inlinings = original.inlinings;
  }

  get start(): Node {
    return this.nodes[0];
  }

  get end(): Node {
    return this.nodes.last;
  }

  /** Whether a profile has seen it run, so that its forks say which way they go. */
  get isMeasured(): bool {
    return this.heat >= Heat.Warm;
  }

  /** Each loop has a node that ties it to the end. */
  get hasLoop(): bool {
    const end = this.end;
    for (let i = 0; i < end.inputCount; i++) if (end.input(i).op === Op.KeepAlive) return true;
    return false;
  }

  get hasMarkedLoop(): bool {
    const end = this.end;
    for (let i = 0; i < end.inputCount; i++) if (end.input(i).control!.isMarkedLoop) return true;
    return false;
  }

  /** Notes that a callee is built in place of the call at the current origin. */
  addInlining(functionIndex: i32, firstOrigin: Origin, caller: Inlining | null): Inlining {
    const inlining = allocate<Inlining>();
    inlining.functionIndex = functionIndex;
    inlining.firstOrigin = firstOrigin;
    inlining.caller = caller;
    inlining.callSite = this.origin;
    this.inlinings.push(inlining);
    return inlining;
  }

  /** Appends a node whose edges the caller then sets. */
  add(op: Op, type: Type, inputCount: i32): Node {
    const node = Node.create(op, type, inputCount);
    node.id = this.nodes.length;
    node.origin = this.origin;
    this.nodes.push(node);
    return node;
  }
}
