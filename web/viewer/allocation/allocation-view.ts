// The pane with the chart of live ranges, or with the allocator's decisions in the order in which it made them.

import { button, fill, span } from "../dom.js";
import type { Model, Select, Selection } from "../model.js";
import { pane } from "../pane.js";
import { type Row, RowList } from "../row-list.js";
import { Tabs } from "../tabs.js";
import { count } from "../words.js";
import { Chart } from "./chart.js";
import { describeDecision, Histories, kindOf } from "./reasons.js";

const ZOOM_STEP = 1.6;

export class AllocationView {
  readonly element: HTMLElement;
  private readonly chart: Chart;
  private readonly log = new RowList("Decisions");
  private readonly summary = span("comment");
  private readonly tabs: Tabs;

  constructor(private readonly select: Select) {
    this.chart = new Chart(select);
    this.tabs = new Tabs({ Ranges: this.chart, Decisions: this.log });
    const tools = [
      this.tabs.element,
      this.summary,
      span("spacer"),
      span("legend", span("loop", "loop"), span("call", "call"), span("spill", "spilled")),
      button("", "Zoom the ranges out", () => this.chart.zoom(1 / ZOOM_STEP), "−"),
      button("", "Zoom the ranges in", () => this.chart.zoom(ZOOM_STEP), "+"),
    ];
    this.element = pane("allocation", "Allocation", tools, this.chart.element, this.log.element);
  }

  show(model: Model): void {
    const { decisions, pieces } = model.explanation.allocation;
    const tally = (kind: string): string => count(decisions.filter((one) => kindOf(one) === kind).length, kind);
    const spilled = new Set(pieces.filter(({ area }) => area === "stack").map(({ value }) => value));
    fill(this.summary, `${tally("split")}, ${tally("eviction")}, ${count(spilled.size, "value")} spilled`);
    this.chart.show(model);
    const rows = this.decisionRows(model);
    this.log.show(rows.length > 0 ? rows : [{ content: () => [" Every range found a free register."] }]);
  }

  mark(selection: Selection): void {
    this.tabs.mark(selection);
  }

  rewind(): void {
    this.tabs.rewind();
  }

  private decisionRows(model: Model): Row[] {
    const { allocation } = model.explanation;
    const histories = new Histories(allocation);
    const decisions = allocation.decisions.map(
      (decision): Row => ({
        content: () => [span(`verdict ${kindOf(decision)}`, kindOf(decision)), describeDecision(decision)],
        isMarked: ({ nodes }) => nodes.has(decision.value),
        choose: () => this.select({ ...model.selectNodes([decision.value]), position: decision.start }),
      }),
    );
    const spilled = new Map(
      allocation.pieces.filter(({ area }) => area === "stack").map((piece) => [piece.range, piece]),
    );
    const spills = [...spilled.values()].map(
      (piece): Row => ({
        content: () => [span("verdict spill", "spill"), histories.describe(piece)],
        isMarked: ({ nodes }) => nodes.has(piece.value),
        choose: () => this.select({ ...model.selectNodes([piece.value]), piece }),
      }),
    );
    return [...decisions, ...spills];
  }
}
