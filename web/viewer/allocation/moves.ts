// Which value each of the allocator's moves carries, found from the pieces at its two ends.

import type { AllocationRecord, Key, MoveRecord, PieceRecord, StretchRecord } from "../../../host/explain/record.js";
import { addTo } from "../collections.js";

export interface Move extends MoveRecord {
  value: Key | undefined;
}

const isSlot = (place: string): boolean => place.startsWith("slot");

export function moveKind({ from, to, constant }: Move): "spill" | "reload" | "move" {
  if (constant !== undefined) return "move";
  return isSlot(to) ? "spill" : isSlot(from) ? "reload" : "move";
}

export class Moves {
  private readonly piecesByPlace = new Map<string, PieceRecord[]>();
  private readonly blockStarts: Set<number>;

  constructor({ pieces, blockStarts }: AllocationRecord) {
    for (const piece of pieces) addTo(this.piecesByPlace, piece.place, piece);
    this.blockStarts = new Set(blockStarts);
  }

  /**
   * At a block's start and behind an instruction, the values are those that arrive; elsewhere, those that leave.
   * A scratch register has no pieces: it holds what its neighbour in the chain does.
   */
  of({ moves = [], position, isExit }: StretchRecord): Move[] {
    const isArrival = !isExit && (position % 2 === 1 || this.blockStarts.has(position));
    const [known, other] = isArrival ? (["to", "from"] as const) : (["from", "to"] as const);
    const at = isArrival || isExit ? position : position - 1;
    const passedOn = new Map<string, Key | undefined>();
    const found = (isArrival ? moves.toReversed() : moves).map((move): Move => {
      const piece = this.piecesByPlace.get(move[known])?.findLast(({ start, end }) => start <= at && at < end);
      const value = move.constant ?? piece?.value ?? passedOn.get(move[known]);
      passedOn.set(move[other], value);
      return { ...move, value };
    });
    return isArrival ? found.reverse() : found;
  }
}
