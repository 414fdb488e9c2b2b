// What the statement at hand must run before its last node: guards, and the locals that keep values within it.

import { type Local, type Node, t } from "gyre/jit";
import { HEAP_BYTES } from "./heap.js";
import type { Host } from "./host.js";
import type { Site } from "./program.js";
import { Alias, type Guard, MACHINE_TYPES, narrow, type Shape, shapeOf, type Typed, typed } from "./typed.js";

export class Steps {
  private readonly nodes: Node[] = [];
  /** The locals in use, and those that earlier statements have left. */
  private readonly taken: Local[] = [];
  private readonly spare: Local[] = [];

  constructor(
    private readonly host: Host,
    private readonly newLocal: (shape: Shape) => Local,
  ) {}

  add(...nodes: Node[]): void {
    this.nodes.push(...nodes);
  }

  endStatement(): Node[] {
    this.spare.push(...this.taken.splice(0));
    return this.nodes.splice(0);
  }

  /** Evaluates it now. What it gives may be evaluated any number of times. */
  keep({ shape, node }: Typed): Typed {
    const index = this.spare.findIndex(({ type }) => type === MACHINE_TYPES[shape]);
    const local = index < 0 ? this.newLocal(shape) : this.spare.splice(index, 1)[0];
    this.taken.push(local);
    this.add(local.set(node));
    return typed(shape, local);
  }

  guardFor(site: Site): Guard {
    return (condition) => t.guard(condition, this.host.reasonFor(site));
  }

  as(value: Typed, shape: Shape, site: Site): Node {
    return this.keep(typed(shape, narrow(value, shape, this.guardFor(site)))).node;
  }

  unbox(value: Typed, site: Site): Typed {
    return value.shape === "any" ? typed(shapeOf(site), this.as(value, shapeOf(site), site)) : value;
  }

  /** `fast` is right if the condition holds. Until that has failed once, `slow` is left to the interpreter. */
  speculate(site: Site, condition: Node, fast: Node, slow: Node): Node {
    if (site.hasFailed) return t.conditional(condition, fast, slow, { likely: true });
    return t.sequence([this.guardFor(site)(condition)], fast);
  }

  /** Nothing is used twice, so the bytes are 0. */
  allocate(bytes: number): Node {
    const { node: address } = this.keep(typed("array", t.load("address", t.memory(), { alias: Alias.top })));
    const end = address.add(bytes);
    this.add(t.guard(end.leU(t.memory().add(HEAP_BYTES))), t.store(t.memory(), end, { alias: Alias.top }));
    return address;
  }
}
