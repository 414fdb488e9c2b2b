// Describes an allocation: where each value lives at each position, and the decisions that put it there.

import { VirtualRegister } from "../../backend/machine/instruction";
import { indexOf, NO_REGISTER } from "../../backend/machine/location";
import { Names } from "../../backend/machine/names";
import { Target } from "../../backend/machine/target";
import { Decision, DecisionLog } from "../../backend/regalloc/decisions";
import { Interval, LiveRange } from "../../backend/regalloc/live-range";
import { Timeline } from "../../backend/regalloc/timeline";
import { Identities } from "./identities";
import { Json } from "./json";

/** By `Verdict`. */
const VERDICT_WORDS: StaticArray<string> = [
  "evicted",
  "outweighed",
  "not-worth-saving",
  "clobbered",
  "unaffordable",
  "split-at-frame",
  "split-at-loops",
  "split-around-calls",
  "split-at-conflicts",
  "split-at-uses",
];

/** By `RegisterClass`. */
const AREA_WORDS: StaticArray<string> = ["general", "vector"];

export class AllocationDescriber {
  private readonly rangeNumbers: Map<LiveRange, i32> = new Map<LiveRange, i32>();
  private readonly names: Names;

  constructor(
    private readonly json: Json,
    private readonly identities: Identities,
    private readonly timeline: Timeline,
    target: Target,
  ) {
    this.names = target.names();
  }

  describe(log: DecisionLog): void {
    const json = this.json;
    const timeline = this.timeline;
    const blocks = timeline.code.blocks;
    json.key("positionCount").integer(timeline.code.positionCount).key("blockStarts").open("[");
    for (let i = 0; i < blocks.length; i++) json.integer(blocks[i].start);
    json.close("]").key("calls").open("[");
    for (let i = 0; i < timeline.calls.length; i++) json.integer(timeline.calls[i]);
    json.close("]").key("pieces").open("[");
    for (let i = 0; i < timeline.lifetimes.length; i++) {
      let interval: Interval | null = timeline.lifetimes[i].firstInterval;
      for (; interval !== null; interval = interval.nextOfValue) this.describePiece(interval);
    }
    json.close("]").key("decisions").open("[");
    for (let i = 0; i < log.decisions.length; i++) this.describeDecision(log.decisions[i]);
    json.close("]");
  }

  private describePiece(interval: Interval): void {
    const json = this.json;
    const range = interval.range;
    const registerClass = range.group.registerClass;
    json.open("{").key("value").integer(this.keyOf(interval.lifetime.definition.value));
    json.key("range").integer(this.numberOf(range));
    json.key("start").integer(interval.start).key("end").integer(interval.end);
    if (range.register === NO_REGISTER) {
      json.key("area").text("stack").key("index").integer(indexOf(range.group.slot));
      json.key("place").text(`slot${indexOf(range.group.slot)}`);
    } else {
      json.key("area").text(AREA_WORDS[registerClass]).key("index").integer(range.register);
      json.key("place").text(this.names.register(registerClass, range.register));
    }
    json.key("uses").open("[");
    for (let use = interval.firstUse; use !== null && use.position < interval.end; use = use!.nextOfValue) {
      json.integer(use.position);
    }
    json.close("]").close("}");
  }

  private describeDecision(decision: Decision): void {
    const json = this.json;
    const range = decision.range;
    json.open("{").key("verdict").text(VERDICT_WORDS[decision.verdict]).key("range").integer(this.numberOf(range));
    json.key("value").integer(this.keyOf(decision.value));
    json.key("start").integer(decision.start).key("end").integer(decision.end);
    const winner = decision.winner;
    // As `GreedyAllocator.tryEvicting` compares them.
    const byBenefit = (winner ? winner : range).crossesCalls;
    json.key("byBenefit").flag(byBenefit);
    json.key("worth").real(byBenefit ? range.benefit : range.weight);
    if (winner) {
      json.key("winner").open("{").key("value").integer(this.keyOf(decision.winningValue));
      json.key("worth").real(byBenefit ? winner.benefit : winner.weight);
      json.key("register").text(this.names.register(range.group.registerClass, decision.register)).close("}");
    }
    json.key("parts").open("[");
    for (let i = 0; i < decision.parts.length; i++) json.integer(this.numberOf(decision.parts[i]));
    json.close("]").close("}");
  }

  /** Temporaries have no node, and count down from -1. */
  private keyOf(value: VirtualRegister): i32 {
    const nodes = this.timeline.code.schedule.graph.nodes;
    return value < nodes.length ? this.identities.keyOf(nodes[value]) : nodes.length - 1 - value;
  }

  private numberOf(range: LiveRange): i32 {
    if (!this.rangeNumbers.has(range)) this.rangeNumbers.set(range, this.rangeNumbers.size);
    return this.rangeNumbers.get(range);
  }
}
