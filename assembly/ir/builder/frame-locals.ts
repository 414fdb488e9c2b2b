// Locals that live in the frame, where they need no phis. That is slower code, for functions whose phis would grow with
// the product of their locals and their merges.

import { allocate } from "../../support/arena";
import { Slice } from "../../support/vector";
import { Node } from "../graph/node";
import { Access, isTraced, Type } from "../graph/type";
import { Environment } from "./environment";

@unmanaged
export class FrameLocals {
  private environment: Environment;
  private address: Node;
  /** By local. `Type.None` for one that the environment keeps. */
  private types: Slice<Type>;
  private offsets: Slice<u32>;

  /** Right at the function's start. Each local must be set before the first safepoint. */
  static create(environment: Environment, types: Slice<Type>): FrameLocals {
    const locals = allocate<FrameLocals>();
    const graph = environment.graph;
    locals.environment = environment;
    locals.types = types;
    locals.offsets = Slice.create<u32>(types.length);
    // The traced ones come first, where the collector looks for them.
    for (let i = 0; i < types.length; i++)
      if (types[i] === Type.Reference) locals.offsets[i] = graph.frameReferences++ * 8;
    for (let i = 0; i < types.length; i++) {
      if (types[i] === Type.External) locals.offsets[i] = (graph.frameReferences + graph.frameExternals++) * 8;
    }
    let bytes = (graph.frameReferences + graph.frameExternals) * 8;
    for (let i = 0; i < types.length; i++) {
      if (types[i] === Type.None || isTraced(types[i])) continue;
      locals.offsets[i] = bytes;
      bytes += types[i] === Type.V128 ? 16 : 8;
    }
    assert(graph.frameBytes === 0);
    locals.address = environment.reserveFrameBytes(bytes);
    return locals;
  }

  has(local: i32): bool {
    return this.types[local] !== Type.None;
  }

  get(local: i32): Node {
    if (!this.has(local)) return this.environment.locals.get(local);
    return this.environment.load(this.types[local], Access.Whole, this.address, this.offsets[local]);
  }

  set(local: i32, value: Node): void {
    if (this.has(local)) this.environment.store(Access.Whole, this.address, this.offsets[local], value);
    else this.environment.locals.set(local, value);
  }
}

/** Clears the types of the `count` locals with the greatest weights. */
export function exemptHeaviest(types: Slice<Type>, weights: Slice<f32>, count: i32): void {
  for (let left = min(count, types.length); left > 0; left--) {
    let heaviest = -1;
    for (let i = 0; i < types.length; i++) {
      if (types[i] !== Type.None && (heaviest < 0 || weights[i] > weights[heaviest])) heaviest = i;
    }
    types[heaviest] = Type.None;
  }
}
