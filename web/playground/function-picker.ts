// The menu of functions, and for a large module a filter that lists its matches as they are typed.

import { append, fill, html } from "../viewer/dom.js";
import { clipped, count, grouped } from "../viewer/words.js";
import type { FunctionEntry } from "./messages.js";
import type { FunctionChoice } from "./settings.js";

/** A longer menu makes browsers slow. */
const MOST_LISTED = 300;
const MOST_NAME_LETTERS = 80;

const nameOf = ({ index, name }: FunctionEntry): string => name || `function ${index}`;
const labelOf = (entry: FunctionEntry): string =>
  `${clipped(nameOf(entry), MOST_NAME_LETTERS)} · ${count(entry.bytes, "byte")}`;

export class FunctionPicker {
  readonly menu: HTMLSelectElement = html("select", "", { "aria-label": "Function", title: "Function" });
  private readonly filter = html("input", "", {
    type: "search",
    role: "combobox",
    placeholder: "Filter",
    autocomplete: "off",
    "aria-label": "Filter functions",
    "aria-controls": "matches",
  });
  private readonly list = html("div", "matches", { id: "matches", role: "listbox", "aria-label": "Matches" });
  readonly finder: HTMLElement = html("span", "finder", { hidden: "" }, this.filter, this.list);
  shown: FunctionEntry | undefined;
  private functions: FunctionEntry[] = [];
  private matches: FunctionEntry[] = [];
  private cursor = 0;

  constructor(private readonly chosen: (entry: FunctionEntry) => void) {
    this.menu.addEventListener("change", () =>
      this.choose(this.functions.find(({ index }) => `${index}` === this.menu.value)),
    );
    for (const name of ["input", "focus", "click"]) this.filter.addEventListener(name, () => this.listMatches());
    this.filter.addEventListener("blur", () => this.setOpen(false));
    this.filter.addEventListener("keydown", (event) => this.handleKey(event));
    // The filter keeps the focus, or the list would close before the click.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.setOpen(false);
  }

  setEnabled(isEnabled: boolean): void {
    this.menu.disabled = !isEnabled;
    this.filter.disabled = !isEnabled;
    if (!isEnabled) this.setOpen(false);
  }

  clear(): void {
    this.filter.value = "";
    this.offer([], undefined);
  }

  /** Shows the wanted function, by its name or else its index, or the first; and returns it. */
  offer(functions: FunctionEntry[], wanted: FunctionChoice | undefined): FunctionEntry | undefined {
    const entry =
      functions.find(({ name }) => name && name === wanted?.name) ??
      functions.find(({ index }) => index === wanted?.index) ??
      functions[0];
    this.functions = functions;
    this.finder.hidden = functions.length <= MOST_LISTED;
    this.fillMenu(entry);
    return entry;
  }

  private choose(entry: FunctionEntry | undefined): void {
    if (!entry) return;
    this.setOpen(false);
    this.fillMenu(entry);
    this.chosen(entry);
  }

  private fillMenu(shown: FunctionEntry | undefined): void {
    this.shown = shown;
    const listed = this.functions.slice(0, MOST_LISTED);
    if (shown && !listed.includes(shown)) listed.unshift(shown);
    const unlisted = this.functions.length - listed.length;
    fill(
      this.menu,
      ...listed.map((entry) => html("option", "", { value: entry.index }, labelOf(entry))),
      unlisted > 0 && html("option", "", { disabled: "" }, `${grouped(unlisted)} more: use the filter`),
    );
    this.menu.value = `${shown?.index}`;
  }

  private listMatches(): void {
    const query = this.filter.value.trim().toLowerCase();
    const isExact = (entry: FunctionEntry): boolean =>
      `${entry.index}` === query || nameOf(entry).toLowerCase() === query;
    const all = [
      ...this.functions.filter(isExact),
      ...this.functions.filter((entry) => !isExact(entry) && nameOf(entry).toLowerCase().includes(query)),
    ];
    this.matches = all.slice(0, MOST_LISTED);
    const options = this.matches.map((entry, i) => {
      const option = html("div", "", { id: `match-${i}`, role: "option" }, labelOf(entry));
      option.addEventListener("click", () => this.choose(entry));
      return option;
    });
    const rest = all.length > MOST_LISTED ? `, of which these are the first ${MOST_LISTED}` : "";
    append(fill(this.list, html("div", "comment", {}, count(all.length, "function"), rest)), options);
    this.setOpen(query !== "");
    this.list.scrollTop = 0;
    this.moveCursor(0);
  }

  private setOpen(isOpen: boolean): void {
    this.list.hidden = !isOpen;
    this.filter.setAttribute("aria-expanded", `${isOpen}`);
  }

  private moveCursor(to: number): void {
    this.cursor = Math.max(0, Math.min(to, this.matches.length - 1));
    const options = [...this.list.querySelectorAll("[role=option]")];
    for (const [i, option] of options.entries()) option.setAttribute("aria-selected", `${i === this.cursor}`);
    options[this.cursor]?.scrollIntoView({ block: "nearest" });
    this.filter.setAttribute("aria-activedescendant", options[this.cursor]?.id ?? "");
  }

  private handleKey(event: KeyboardEvent): void {
    if (this.list.hidden) return;
    if (event.key === "ArrowDown") this.moveCursor(this.cursor + 1);
    else if (event.key === "ArrowUp") this.moveCursor(this.cursor - 1);
    else if (event.key === "Enter") this.choose(this.matches[this.cursor]);
    else if (event.key === "Escape") this.setOpen(false);
    else return;
    event.preventDefault();
  }
}
