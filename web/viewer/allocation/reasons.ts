// The allocator's decisions in words, and which of them led to each piece.

import type { AllocationRecord, DecisionRecord, PieceRecord, Verdict } from "../../../host/explain/record.js";
import { addTo } from "../collections.js";
import type { Model } from "../model.js";
import { constantText, rounded, valueName } from "../words.js";
import { type Move, moveKind } from "./moves.js";

const REASONS: Record<Exclude<Verdict, "evicted">, string> = {
  outweighed: "found no register: each that it may have holds ranges that are worth as much or more",
  "not-worth-saving": "found no register: it crosses calls, and gains less than saving another register would cost",
  clobbered: "found no register: the calls or instructions that it crosses clobber them all",
  unaffordable: "was given up: the search for conflicts has spent its budget, and this range is long",
  "split-at-frame": "was split where the frame is set up, so that the paths without calls need none",
  "split-at-loops": "was split before and after the loops that use it, so that its moves lie outside them",
  "split-around-calls": "was split around the calls that it crosses, since they are colder than its uses",
  "split-at-conflicts": "was split into runs of uses for which some register is free",
  "split-at-uses": "was cut down to the instructions that need it in a register",
};

const SPILLS: Partial<Record<Verdict, string>> = {
  "split-at-loops": "no use in this stretch gains from a register",
  "split-around-calls": "it waits there across calls",
  "split-at-conflicts": "no register is free for all of the gap between its uses",
  "split-at-uses": "no instruction here needs it in a register",
};

const QUICK_SPILL =
  "the quick allocator stores every value that leaves its block, crosses a call or must give up its register";
const MOVE_VERBS = { spill: "Spills", reload: "Reloads", move: "Moves" };

export function movedName(model: Model, { value, constant }: Move): string {
  const node = constant === undefined ? undefined : model.schedule.byKey.get(constant);
  return node ? constantText(node) : value === undefined ? "a value" : valueName(value);
}

export function describeMove(model: Model, move: Move): string {
  const source = move.constant === undefined ? ` from ${move.from}` : "";
  return `${MOVE_VERBS[moveKind(move)]} ${movedName(model, move)}${source} to ${move.to}.`;
}

export function kindOf({ verdict }: DecisionRecord): "eviction" | "split" | "blocked" {
  return verdict === "evicted" ? "eviction" : verdict.startsWith("split") ? "split" : "blocked";
}

export function describeDecision({ verdict, value, winner, worth, byBenefit }: DecisionRecord): string {
  if (verdict !== "evicted") return `${valueName(value)} ${REASONS[verdict]}.`;
  const { value: taker, worth: takerWorth, register } = winner as NonNullable<DecisionRecord["winner"]>;
  const measure = byBenefit ? "gains more in all from a register that calls keep" : "is used more densely";
  const why =
    takerWorth === null
      ? "cannot do without a register"
      : `${measure} (${rounded(takerWorth)} to ${rounded(worth ?? 0)})`;
  return `${valueName(value)} was evicted from ${register} by ${valueName(taker)}, which ${why}.`;
}

export class Histories {
  private readonly byRange = new Map<number, DecisionRecord[]>();
  private readonly splitThatMade = new Map<number, DecisionRecord>();
  private readonly isQuick: boolean;

  constructor({ decisions, isQuick }: AllocationRecord) {
    this.isQuick = isQuick;
    for (const decision of decisions) {
      addTo(this.byRange, decision.range, decision);
      for (const part of decision.parts) this.splitThatMade.set(part, decision);
    }
  }

  /** The decisions on its range and on those that it was split from, oldest first. */
  of({ range }: PieceRecord): DecisionRecord[] {
    const history: DecisionRecord[] = [];
    for (let at: number | undefined = range; at !== undefined; at = this.splitThatMade.get(at)?.range) {
      history.unshift(...(this.byRange.get(at) ?? []));
    }
    return history;
  }

  describe(piece: PieceRecord): string {
    const name = valueName(piece.value);
    if (piece.area !== "stack") return `${name} is in ${piece.place}.`;
    const reason = this.isQuick ? QUICK_SPILL : SPILLS[this.splitThatMade.get(piece.range)?.verdict as Verdict];
    return reason ? `${name} is spilled to ${piece.place}: ${reason}.` : `${name} is kept in ${piece.place}.`;
  }
}
