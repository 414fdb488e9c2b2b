// An explanation, indexed so that a thing in one view leads to its counterparts in the others.

import { type Explanation, type Section, sectionsOf } from "../../host/explain/explanation.js";
import type { BlockRecord, Key, NodeRecord, Origin, PieceRecord, Position } from "../../host/explain/record.js";
import type { Move } from "./allocation/moves.js";
import { addTo } from "./collections.js";
import { Stage } from "./stage.js";

/** What the reader has pointed at, and all that it stands for. */
export interface Selection {
  nodes: ReadonlySet<Key>;
  origins: ReadonlySet<Origin>;
  /** The nodes whose instructions do the work of `nodes`. */
  workers: ReadonlySet<Key>;
  position?: Position;
  piece?: PieceRecord;
  /** Those that an instruction of the allocator's does. */
  moves?: readonly Move[];
}

export const NOTHING: Selection = { nodes: new Set(), origins: new Set(), workers: new Set() };

export type Select = (selection: Selection) => void;

export class Model {
  readonly stages: Stage[] = [];
  readonly schedule: Stage;
  readonly blocks: BlockRecord[];
  readonly sections: Section[];
  /** Every node that any pass had, as the last of them left it. */
  readonly nodes: Map<Key, NodeRecord> = new Map();
  readonly nodesByOrigin: Map<Origin, Key[]> = new Map();
  readonly piecesByValue: Map<Key, PieceRecord[]> = new Map();
  /** Of each node that has an instruction. */
  private readonly positions: Map<Key, Position>;

  constructor(readonly explanation: Explanation) {
    for (const { name, nodes, blocks } of explanation.passes) {
      if (nodes) this.stages.push(new Stage(name, nodes, this.stages.at(-1), blocks !== undefined));
      for (const node of nodes ?? []) this.nodes.set(node.key, node);
    }
    this.schedule = this.stages.at(-1) as Stage;
    this.blocks = explanation.passes[this.stages.length - 1]?.blocks ?? [];
    this.sections = sectionsOf(explanation);
    for (const node of this.nodes.values())
      if (node.block !== undefined) addTo(this.nodesByOrigin, node.origin, node.key);
    for (const piece of explanation.allocation.pieces) addTo(this.piecesByValue, piece.value, piece);
    this.positions = new Map(
      explanation.code.stretches.flatMap(({ nodes, position }) => nodes.map((key) => [key, position])),
    );
  }

  /** The objects that the source makes and the code does not. */
  get removedAllocations(): Key[] {
    const isRemoved = ({ op, key }: NodeRecord): boolean => op === "allocate" && !this.schedule.byKey.has(key);
    return [...this.nodes.values()].filter(isRemoved).map(({ key }) => key);
  }

  selectNodes(keys: readonly Key[]): Selection {
    const origins = new Set(keys.flatMap((key) => this.nodes.get(key)?.origin ?? []));
    const workers = this.workersOf(keys);
    const [position] = [...workers].flatMap((key) => this.positionOf(key) ?? []);
    return { nodes: new Set(keys), origins, workers, position };
  }

  selectOrigin(origin: Origin): Selection {
    return { ...this.selectNodes(this.nodesByOrigin.get(origin) ?? []), origins: new Set([origin]) };
  }

  /** A node that has neither an instruction nor a place of its own was folded into those of its users. */
  isFolded(key: Key): boolean {
    const node = this.schedule.byKey.get(key);
    return node?.type !== undefined && !this.positions.has(key) && !this.piecesByValue.has(key);
  }

  private positionOf(key: Key): Position | undefined {
    const block = this.schedule.flow.blockOf.get(key);
    return block?.head.key === key ? this.explanation.allocation.blockStarts[block.index] : this.positions.get(key);
  }

  private workersOf(keys: readonly Key[]): Set<Key> {
    const workers = new Set(keys);
    for (const key of workers) {
      if (this.isFolded(key)) for (const user of this.schedule.users.get(key) ?? []) workers.add(user.key);
    }
    return workers;
  }
}
