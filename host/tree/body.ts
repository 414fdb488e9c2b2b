// A function's tree, flattened: each node is three words, and is followed by its children.

import { GyreError } from "../error.js";
import { FIRST_BREAK, Kind } from "../model/trees/format.js";
import { MAX_CHILDREN, MAX_NODES } from "../model/trees/limits.js";
import { fitsBits, type Label, Node } from "./node.js";
import { type Results, TYPE_CODES, type ValueType } from "./types.js";

export interface Jump {
  label: Label;
  kind: "break" | "continue";
}

export interface Signature {
  readonly home: object;
  readonly index: number;
  readonly name: string;
  readonly parameters: readonly ValueType[];
  readonly result: Results;
}

export class Body {
  readonly words: number[] = [];
  /** A label stands for the latest node that has it, which for a jump is the one around it. */
  private readonly indices = new Map<Label, number>();
  private readonly repeated = new Set<Label>();
  private readonly labels = new Map<number, Label>();

  constructor(
    readonly owner: Signature,
    readonly localTypes: readonly ValueType[],
    root: Node,
    /** What its positions lie in. */
    readonly file: string = "",
  ) {
    const pending = [root];
    while (pending.length > 0) {
      const node = pending.pop();
      if (!(node instanceof Node)) throw this.invalid(`has ${node} in place of node ${this.nodeCount}`);
      this.append(node);
      for (let i = node.children.length - 1; i >= 0; i--) pending.push(node.children[i] as Node);
    }
  }

  get nodeCount(): number {
    return this.words.length / 3;
  }

  /** The index of the one node that has the label. */
  indexOf(label: Label): number {
    if (this.repeated.has(label)) throw this.invalid("has that label on several nodes");
    return this.latestWith(label);
  }

  /** What stands for a jump on the stack while a finally runs. */
  tokenOf(label: Label, kind: Jump["kind"]): number {
    return FIRST_BREAK + 2 * this.indexOf(label) + Number(kind === "continue");
  }

  /** Undefined for the tokens of falling through (0), a throw (1) and a return (2). */
  jumpOf(token: number): Jump | undefined {
    const label = this.labels.get((token - FIRST_BREAK) >> 1);
    return label && { label, kind: token & 1 ? "continue" : "break" };
  }

  private append({ kind, type, flags, children, a, b, label, home }: Node): void {
    if (children.length > MAX_CHILDREN || this.nodeCount === MAX_NODES) {
      const message = `"${this.owner.name}" has over ${MAX_NODES} nodes, or one with over ${MAX_CHILDREN} children`;
      throw new GyreError({ kind: "limit", message });
    }
    const isJump = kind === Kind.Break || kind === Kind.Continue;
    if (home && home !== this.localTypes && home !== this.owner.home)
      throw this.invalid(`names another body's local, or a function of another unit or JIT, in node ${this.nodeCount}`);
    if (!fitsBits(a, 32) || !fitsBits(b, 32))
      throw this.invalid(`has ${fitsBits(a, 32) ? b : a} in node ${this.nodeCount}, which is no integer of 32 bits`);
    if (isJump && !label) throw this.invalid(`has a jump without a label in node ${this.nodeCount}`);
    if (label && !isJump) {
      if (this.indices.has(label)) this.repeated.add(label);
      this.indices.set(label, this.nodeCount);
      this.labels.set(this.nodeCount, label);
    }
    const header = kind | (TYPE_CODES[type] << 8) | (flags << 12) | (children.length << 16);
    this.words.push(header, label && isJump ? this.latestWith(label) : a, b);
  }

  private latestWith(label: Label): number {
    const index = this.indices.get(label);
    if (index === undefined) throw this.invalid("has no block, loop or switch of that label");
    return index;
  }

  private invalid(problem: string): GyreError {
    return new GyreError({ kind: "invalid", message: `"${this.owner.name}" ${problem}` });
  }
}
