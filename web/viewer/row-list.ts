// A scrolling list that only has elements for the rows in sight, so that its length costs nothing. Arrows move in it.

import { type Child, classes, fill, html } from "./dom.js";
import { NOTHING, type Selection } from "./model.js";

const ROW_HEIGHT = 19;
const SPARE_ROWS = 12;

export interface Row {
  classes?: string;
  content(): Child[];
  isMarked?(selection: Selection): boolean;
  /** Absent for a heading. */
  choose?(): void;
}

export class RowList {
  readonly element: HTMLElement;
  private readonly window = html("div", "window", { role: "presentation" });
  private readonly extent = html("div", "extent", { role: "presentation" }, this.window);
  private rows: readonly Row[] = [];
  private selection = NOTHING;
  private cursor = -1;
  private isChoosing = false;

  constructor(private readonly label: string) {
    this.element = html("div", "rows", { role: "listbox", tabindex: 0, "aria-label": label }, this.extent);
    this.element.setAttribute("aria-multiselectable", "true");
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.handleKey(event));
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  show(rows: readonly Row[]): void {
    this.rows = rows;
    this.cursor = -1;
    this.extent.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.draw();
  }

  /** Brings a marked row into sight, unless one is there. */
  mark(selection: Selection): void {
    this.selection = selection;
    if (!this.isChoosing) {
      const isMarked = (row: Row): boolean | undefined => row.isMarked?.(selection);
      const [first, end] = this.rowsInSight();
      const seen = this.rows.slice(first, end).findIndex(isMarked);
      this.cursor = seen >= 0 ? first + seen : this.rows.findIndex(isMarked);
      if (seen < 0 && this.cursor >= 0) this.centre(this.cursor);
    }
    this.draw();
  }

  /** As if the reader had clicked the row. */
  choose(index: number): void {
    const [first, end] = this.rowsInSight();
    if (index < first || index >= end) this.centre(index);
    this.cursor = index;
    this.isChoosing = true;
    this.rows[index]?.choose?.();
    this.isChoosing = false;
  }

  private centre(index: number): void {
    this.element.scrollTop = index * ROW_HEIGHT - this.element.clientHeight / 3;
  }

  private rowsInSight(): [first: number, end: number] {
    const { scrollTop, clientHeight } = this.element;
    return [Math.ceil(scrollTop / ROW_HEIGHT), Math.floor((scrollTop + clientHeight) / ROW_HEIGHT)];
  }

  private draw(): void {
    const [seen, end] = this.rowsInSight();
    const first = Math.max(0, seen - SPARE_ROWS);
    this.window.style.top = `${first * ROW_HEIGHT}px`;
    this.element.removeAttribute("aria-activedescendant");
    fill(this.window, ...this.rows.slice(first, end + SPARE_ROWS).map((row, i) => this.drawRow(row, first + i)));
  }

  private drawRow(row: Row, index: number): HTMLElement {
    const isMarked = row.isMarked?.(this.selection) ?? false;
    const names = classes("row", row.classes, isMarked && "marked", index === this.cursor && "cursor");
    const element = html("div", names, { role: "option", "aria-selected": `${isMarked}` }, ...row.content());
    if (index === this.cursor) {
      element.id = `${this.label.replaceAll(" ", "-")}-cursor`;
      this.element.setAttribute("aria-activedescendant", element.id);
    }
    // A drag selects text to copy, and is no choice.
    if (row.choose) element.addEventListener("click", () => getSelection()?.type !== "Range" && this.choose(index));
    return element;
  }

  private handleKey(event: KeyboardEvent): void {
    const [first, end] = this.rowsInSight();
    const last = this.rows.length - 1;
    const moves: Record<string, [from: number, step: number]> = {
      ArrowDown: [this.cursor < 0 ? first : this.cursor + 1, 1],
      ArrowUp: [this.cursor - 1, -1],
      PageDown: [Math.min(last, this.cursor + end - first), -1],
      PageUp: [Math.max(0, this.cursor - end + first), 1],
      Home: [0, 1],
      End: [last, -1],
    };
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    let [index, step] = move;
    while (this.rows[index] && !this.rows[index]?.choose) index += step;
    if (this.rows[index]) this.choose(index);
  }
}
