// The graph's search field, and the count of its matches.

import { fill, html } from "../dom.js";
import { type Model, NOTHING, type Select, type Selection } from "../model.js";
import { type Match, search } from "../search.js";
import type { Stage } from "../stage.js";

export class SearchBox {
  readonly field: HTMLInputElement = html("input", "", {
    type: "search",
    placeholder: "Find  /",
    "aria-label": "Find a node",
  });
  readonly tally: HTMLElement = html("output", "comment");
  private shown: { model: Model; stage: Stage } | undefined;
  private matches: Match[] | undefined;
  private selection = NOTHING;

  /** Escape calls `leave` and keeps what was found, so that the arrows go on from there. */
  constructor(
    private readonly select: Select,
    leave: () => void,
  ) {
    this.field.addEventListener("input", () => {
      this.findMatches();
      this.step(0);
    });
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
      if (event.key !== "Escape") return;
      event.preventDefault();
      leave();
    });
  }

  show(model: Model, stage: Stage): void {
    this.shown = { model, stage };
    this.findMatches();
  }

  mark(selection: Selection): void {
    this.selection = selection;
    this.count();
  }

  clear(): void {
    this.field.value = "";
    this.findMatches();
  }

  private get current(): number {
    return this.matches?.findIndex((match) => match.isIn(this.selection)) ?? -1;
  }

  private findMatches(): void {
    const query = this.field.value.trim();
    this.matches = this.shown && query ? search(this.shown.model, this.shown.stage, query) : undefined;
    this.count();
  }

  private count(): void {
    const { matches, current } = this;
    fill(this.tally, matches && (current < 0 ? `${matches.length} found` : `${current + 1} of ${matches.length}`));
  }

  private step(by: number): void {
    const { matches = [], current } = this;
    const match = matches[current < 0 ? 0 : (current + by + matches.length) % matches.length];
    if (match) this.select(match.selection());
  }
}
