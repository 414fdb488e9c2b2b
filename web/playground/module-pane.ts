// The pane with the editor, the menu of kept modules, and two lines of messages: what became of the last thing that the
// user did, and how the compilation stands.

import { button, type Child, fill, html } from "../viewer/dom.js";
import { pane } from "../viewer/pane.js";
import { clipped, count } from "../viewer/words.js";
import { Editor } from "./editor.js";
import type { Draft } from "./shelf.js";
import type { Workspace } from "./workspace.js";

const HINT = "Type a module or a component in the text format, or drop a .wasm file here.";
const NOT_KEPT = "The browser's storage is full or forbidden, so this module will not outlast the page.";
const MOST_NAME_LETTERS = 40;
const TIME = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "numeric" });

export type Tone = "" | "error";

export class ModulePane {
  readonly element: HTMLElement;
  readonly editor: Editor;
  readonly progress: HTMLProgressElement = html("progress", "", { "aria-label": "Progress" });
  private readonly menu = html("select", "", { "aria-label": "Kept modules", title: "Kept modules" });
  private readonly undoer = button("", "Go back to the module before (Ctrl+Z)", () => this.undo(), "Undo open");
  private readonly warning = html("div", "message error", { role: "alert" });
  private readonly outcome = html("div", "message outcome", { role: "status" });
  private readonly status = html("div", "message status", { role: "status" });

  constructor(
    private readonly workspace: Workspace,
    edited: () => void,
  ) {
    this.editor = new Editor(() => {
      const { id, isEdited } = workspace.draft;
      workspace.edit(this.editor.text);
      if (!isEdited || workspace.draft.id !== id) this.listDrafts();
      this.warnIfNotKept();
      edited();
    });
    this.menu.addEventListener("focus", () => this.listDrafts());
    this.menu.addEventListener("change", () => workspace.restore(workspace.shelf.get(this.menu.value)));
    addEventListener("keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (!isUndo || this.undoer.hidden || (event.target as Element).matches("input, dialog, dialog *")) return;
      event.preventDefault();
      this.undo();
    });
    const tools = [
      this.menu,
      this.undoer,
      button("", "Start another module, from the example", () => workspace.openExample(), "New"),
      button("", "Delete this module from the browser", () => this.delete(), "Delete"),
    ];
    const messages = [this.warning, this.outcome, this.status];
    this.element = pane("editor", "Module", tools, this.editor.element, this.progress, ...messages);
  }

  /** The workspace has turned to another module. */
  show(): void {
    const { source } = this.workspace;
    if (typeof source === "string") this.editor.load(source, HINT);
    else this.editor.lock(`This module is binary, ${count(source.size, "byte")}.\nTo type one, choose New.`);
    this.listDrafts();
    this.warnIfNotKept();
    this.tell("");
    this.report("");
  }

  /** About a file, a link or a download. */
  tell(tone: Tone, ...content: Child[]): void {
    fill(this.outcome, ...content).classList.toggle("error", tone === "error");
  }

  /** About the compilation. */
  report(tone: Tone, ...content: Child[]): void {
    fill(this.status, ...content).classList.toggle("error", tone === "error");
  }

  private listDrafts(): void {
    const { shelf, draft, previous } = this.workspace;
    const labelOf = ({ id, name, isEdited, usedAt }: Draft): string =>
      `${clipped(name, MOST_NAME_LETTERS)}${isEdited ? ", edited" : ""}${id === draft.id ? "" : ` · ${TIME.format(usedAt)}`}`;
    const drafts = [draft, ...shelf.list().filter(({ id }) => id !== draft.id)];
    fill(this.menu, ...drafts.map((entry) => html("option", "", { value: entry.id }, labelOf(entry))));
    this.undoer.hidden = previous === undefined;
  }

  private warnIfNotKept(): void {
    fill(this.warning, !this.workspace.shelf.isStored(this.workspace.draft) && NOT_KEPT);
  }

  private undo(): void {
    this.workspace.restore(this.workspace.previous);
  }

  private delete(): void {
    const { name, isEdited } = this.workspace.draft;
    if (!isEdited || confirm(`Delete ${name}, and what you typed into it?`)) this.workspace.discard();
  }
}
