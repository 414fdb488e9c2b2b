// The graph as one pass left it, and how it differs from the one before.

import type { Key, NodeRecord } from "../../host/explain/record.js";
import { addTo } from "./collections.js";
import { type Flow, flowOf } from "./flow.js";
import { clipped, constantText, operatorName, valueName } from "./words.js";

export type Change = "added" | "changed" | "moved";
/** A word of a node's line, with the class that colours it. */
export type Word = [kind: "key" | "operator" | "details" | "input" | "constant", text: string];

const MOST_NAME_LETTERS = 32;

export class Stage {
  readonly byKey: Map<Key, NodeRecord>;
  readonly users: Map<Key, NodeRecord[]> = new Map();
  readonly effectUsers: Map<Key, NodeRecord[]> = new Map();
  /** Constants are left out of these two: the views write them in their users. */
  readonly changes: Map<Key, Change> = new Map();
  readonly removed: NodeRecord[];
  private knownFlow: Flow | undefined;

  constructor(
    readonly name: string,
    readonly nodes: readonly NodeRecord[],
    readonly previous: Stage | undefined,
    readonly isSchedule: boolean,
  ) {
    this.byKey = new Map(nodes.map((node) => [node.key, node]));
    for (const node of nodes) {
      for (const input of new Set(node.inputs)) addTo(this.users, input, node);
      if (node.effect !== undefined) addTo(this.effectUsers, node.effect, node);
      const change = previous && node.block !== undefined && changeOf(previous.byKey.get(node.key), node);
      if (change) this.changes.set(node.key, change);
    }
    const isGone = (node: NodeRecord): boolean => node.block !== undefined && !this.byKey.has(node.key);
    // The schedule leaves out what has no code.
    this.removed = isSchedule ? [] : (previous?.nodes.filter(isGone) ?? []);
  }

  get flow(): Flow {
    this.knownFlow ??= flowOf(this.nodes);
    return this.knownFlow;
  }

  wordsOf(node: NodeRecord): Word[] {
    const words: Word[] = [
      ["key", valueName(node.key)],
      ["operator", operatorName(node)],
    ];
    if (node.name) words.push(["operator", clipped(node.name, MOST_NAME_LETTERS)]);
    if (node.details) words.push(["details", `[${node.details}]`]);
    for (const key of node.inputs) {
      const input = this.byKey.get(key);
      words.push(input?.op === "constant" ? ["constant", constantText(input)] : ["input", valueName(key)]);
    }
    return words;
  }

  textOf(node: NodeRecord): string {
    return this.wordsOf(node)
      .map(([, text]) => text)
      .join(" ");
  }
}

/** A new neighbour in the chain of effects or of blocks does not change a node. */
function changeOf(before: NodeRecord | undefined, after: NodeRecord): Change | undefined {
  if (!before) return "added";
  const isRewired = after.block !== after.key && `${before.inputs}` !== `${after.inputs}`;
  if (before.op !== after.op || before.details !== after.details || isRewired) return "changed";
  return before.block === after.block ? undefined : "moved";
}
