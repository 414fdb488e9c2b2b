// Shows one of several views in a pane.

import { button, html } from "./dom.js";
import { NOTHING, type Selection } from "./model.js";

interface View {
  element: HTMLElement;
  mark(selection: Selection): void;
}

export class Tabs {
  readonly element: HTMLElement = html("span", "tabs", { role: "group" });
  private readonly tabs: { view: View; handle: HTMLElement }[];
  private selection = NOTHING;

  constructor(views: Record<string, View>) {
    this.tabs = Object.entries(views).map(([name, view], i) => ({
      view,
      handle: button("", name, () => this.open(i), name),
    }));
    this.element.append(...this.tabs.map(({ handle }) => handle));
    this.open(0);
  }

  /** A hidden view cannot scroll, and so is marked when it is opened. */
  mark(selection: Selection): void {
    this.selection = selection;
    for (const { view } of this.tabs) if (!view.element.hidden) view.mark(selection);
  }

  /** Scrolls every view to its start, for which a hidden one must be shown a moment. */
  rewind(): void {
    for (const { element } of this.tabs.map(({ view }) => view)) {
      const { hidden } = element;
      element.hidden = false;
      element.scrollTo(0, 0);
      element.hidden = hidden;
    }
  }

  private open(index: number): void {
    for (const [i, { view, handle }] of this.tabs.entries()) {
      view.element.hidden = i !== index;
      handle.setAttribute("aria-pressed", `${i === index}`);
    }
    this.mark(this.selection);
  }
}
