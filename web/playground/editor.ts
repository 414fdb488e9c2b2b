// A text area with line numbers, which can mark one line as wrong. Tab leaves it, as a keyboard's user expects.

import { html } from "../viewer/dom.js";

const LINE_HEIGHT = 19;

export class Editor {
  private readonly area = html("textarea", "", {
    "aria-label": "Module text",
    spellcheck: "false",
    wrap: "off",
    autocomplete: "off",
  });
  private readonly numbers = html("pre", "numbers", { "aria-hidden": "true" });
  private readonly errorLine = html("div", "error-line");
  readonly element: HTMLElement = html("div", "editor", {}, this.errorLine, this.numbers, this.area);

  constructor(changed: () => void) {
    this.markError(undefined);
    this.area.addEventListener("scroll", () => this.element.style.setProperty("--scroll", `${-this.area.scrollTop}px`));
    this.area.addEventListener("keydown", (event) => this.keepIndentation(event));
    this.area.addEventListener("input", () => {
      this.numberLines();
      changed();
    });
  }

  get text(): string {
    return this.area.value;
  }

  /** The hint is seen while there is no text. */
  load(text: string, hint: string): void {
    this.area.value = text;
    this.area.placeholder = hint;
    this.area.readOnly = false;
    this.area.setSelectionRange(0, 0);
    this.area.scrollTo(0, 0);
    this.markError(undefined);
    this.numberLines();
  }

  /** For a module that has no text. */
  lock(notice: string): void {
    this.load("", notice);
    this.area.readOnly = true;
  }

  markError(line: number | undefined): void {
    this.errorLine.hidden = line === undefined;
    this.errorLine.style.top = `${((line ?? 1) - 1) * LINE_HEIGHT}px`;
  }

  goTo(line: number): void {
    const before = this.text.split("\n").slice(0, line - 1);
    const start = before.reduce((sum, text) => sum + text.length + 1, 0);
    this.area.setSelectionRange(start, start);
    this.area.focus();
    this.area.scrollTop = line * LINE_HEIGHT - this.area.clientHeight / 2;
  }

  private numberLines(): void {
    this.numbers.textContent = Array.from(this.text.split("\n"), (_, i) => i + 1).join("\n");
  }

  private keepIndentation(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.isComposing) return;
    const before = this.text.slice(0, this.area.selectionStart);
    const indentation = /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0];
    // No other way to insert text can be undone.
    if (document.execCommand("insertText", false, `\n${indentation}`)) event.preventDefault();
  }
}
