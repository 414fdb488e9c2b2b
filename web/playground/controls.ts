// The playground's masthead: the target, the level, the function, and the buttons for files.

import type { CompileOptions } from "../../host/options.js";
import { append, button, fill, html, span } from "../viewer/dom.js";
import { themeSwitch } from "../viewer/theme.js";
import { clipped, count } from "../viewer/words.js";
import type { FunctionEntry } from "./messages.js";

const TARGETS = ["x86_64-linux", "aarch64-linux"];
const LEVELS = ["-O0", "-O1", "-O2"];
/** A longer menu makes browsers slow, so a large module gets a filter. */
const MOST_LISTED_FUNCTIONS = 300;
const MOST_NAME_LETTERS = 80;

export interface Actions {
  compile(): void;
  explain(index: number): void;
  open(file: File): void;
  download(): void;
}

export class Controls {
  readonly element: HTMLElement;
  private readonly target = menu("Target", TARGETS);
  private readonly level = menu("Level", LEVELS);
  private readonly functionMenu = menu("Function", []);
  private readonly filter = html("input", "", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter functions",
  });
  private readonly downloader: HTMLButtonElement;
  private functions: FunctionEntry[] = [];
  private chosen: FunctionEntry | undefined;

  constructor(actions: Actions) {
    const picker = html("input", "", { type: "file", accept: ".wasm,.wat", hidden: "" });
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) actions.open(picker.files[0]);
      picker.value = "";
    });
    this.level.selectedIndex = LEVELS.length - 1;
    this.downloader = button("primary", "Save the compiled module", actions.download, "Download executable");
    for (const choice of [this.target, this.level]) choice.addEventListener("change", actions.compile);
    this.filter.hidden = true;
    this.filter.addEventListener("input", () => this.listFunctions());
    this.functionMenu.addEventListener("change", () => {
      this.chosen = this.functions.find(({ index }) => `${index}` === this.functionMenu.value);
      if (this.chosen) actions.explain(this.chosen.index);
    });
    this.element = append(html("header", "masthead"), [
      span("brand", "gyre"),
      html("h1", "", {}, "playground"),
      this.target,
      this.level,
      this.functionMenu,
      this.filter,
      span("spacer"),
      picker,
      button("", "Open a .wasm or .wat file, or drop one on the page", () => picker.click(), "Open…"),
      this.downloader,
      themeSwitch(),
    ]);
    this.setReady(false);
  }

  get options(): CompileOptions {
    return { target: this.target.value, optimizationLevel: this.level.selectedIndex };
  }

  /** Whether the worker holds a compiled module. */
  setReady(isReady: boolean): void {
    this.downloader.disabled = !isReady;
    this.functionMenu.disabled = !isReady;
  }

  /** Keeps to the function that was chosen, by its name or else its index, and returns it. */
  offer(functions: FunctionEntry[], isLibrary: boolean): FunctionEntry | undefined {
    const { name, index } = this.chosen ?? {};
    this.functions = functions;
    this.chosen =
      functions.find((entry) => name && entry.name === name) ??
      functions.find((entry) => entry.index === index) ??
      functions[0];
    this.filter.hidden = functions.length <= MOST_LISTED_FUNCTIONS;
    if (this.filter.hidden) this.filter.value = "";
    fill(this.downloader, isLibrary ? "Download library" : "Download executable");
    this.listFunctions();
    return this.chosen;
  }

  private listFunctions(): void {
    const query = this.filter.value.trim().toLowerCase();
    const labelOf = ({ index, name }: FunctionEntry): string => name || `function ${index}`;
    const matches = this.functions.filter(
      (entry) => `${entry.index}` === query || labelOf(entry).toLowerCase().includes(query),
    );
    const listed = matches.slice(0, MOST_LISTED_FUNCTIONS);
    if (this.chosen && !listed.includes(this.chosen)) listed.unshift(this.chosen);
    const options = listed.map((entry) =>
      html(
        "option",
        "",
        { value: entry.index },
        `${clipped(labelOf(entry), MOST_NAME_LETTERS)} · ${count(entry.bytes, "byte")}`,
      ),
    );
    const unlisted = matches.length - MOST_LISTED_FUNCTIONS;
    fill(
      this.functionMenu,
      ...options,
      unlisted > 0 && html("option", "", { disabled: "" }, `${unlisted} more: use the filter`),
    );
    this.functionMenu.value = `${this.chosen?.index}`;
  }
}

function menu(label: string, choices: string[]): HTMLSelectElement {
  return html(
    "select",
    "",
    { "aria-label": label, title: label },
    ...choices.map((choice) => html("option", "", {}, choice)),
  );
}
