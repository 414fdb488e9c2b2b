// The passes in a row, each with its time and with how many nodes it added, removed and changed.

import { button, type Child, fill, html, span } from "./dom.js";
import type { Model } from "./model.js";
import type { Change, Stage } from "./stage.js";
import { count, duration, grouped } from "./words.js";

export class PassStrip {
  readonly element: HTMLElement = html("nav", "passes", { "aria-label": "Passes" });

  constructor(private readonly choose: (stage: Stage) => void) {}

  show(model: Model): void {
    const { passes, milliseconds } = model.explanation;
    const longest = Math.max(...milliseconds);
    const cards = passes.map(({ name }, i) => {
      const stage = model.stages[i];
      const time = milliseconds[i] ?? 0;
      const bar = span("bar");
      bar.style.width = `${longest > 0 ? (100 * time) / longest : 0}%`;
      const facts = stage ? describeChanges(stage) : [describeResult(model, name)];
      const content = [span("name", name), span("figures", span("facts", ...facts), duration(time)), bar];
      if (!stage) return html("div", "pass", {}, ...content);
      return button("pass", `Show the graph after ${name}`, () => this.choose(stage), ...content);
    });
    fill(this.element, ...cards);
  }

  mark(index: number): void {
    for (const [i, card] of this.element.querySelectorAll("button").entries()) {
      card.setAttribute("aria-pressed", `${i === index}`);
    }
  }
}

function describeChanges({ previous, nodes, changes, removed }: Stage): Child[] {
  if (!previous) return [count(nodes.length, "node")];
  const tally = (change: Change): number => [...changes.values()].filter((one) => one === change).length;
  const [added, changed, moved] = [tally("added"), tally("changed"), tally("moved")];
  return [
    added > 0 && span("added", `+${grouped(added)}`),
    removed.length > 0 && span("removed", `−${grouped(removed.length)}`),
    changed > 0 && span("changed", `~${grouped(changed)}`),
    moved > 0 && span("changed", `↕${grouped(moved)}`),
    changes.size + removed.length === 0 && "no change",
  ];
}

function describeResult({ explanation: { allocation, code }, piecesByValue }: Model, pass: string): string {
  if (pass === "select") return `${grouped(allocation.positionCount / 2 - allocation.blockStarts.length)} selected`;
  return pass === "allocate" ? count(piecesByValue.size, "value") : count(code.bytes.length / 2, "byte");
}
