// Which module is shown. Opening never replaces one: it adds a draft to the shelf, and the one before stays there.

import example from "../../examples/mandelbrot.wat";
import { DEFAULT_SETTINGS, type Settings } from "./settings.js";
import { type Draft, newId, Shelf } from "./shelf.js";

const STARTS_AS_TEXT = /^[\s\ufeff]*[(;]/;

export class Workspace {
  readonly shelf: Shelf = new Shelf();
  private shown: { draft: Draft; binary?: Blob } | undefined;

  /** `switched` is called when another module is to be shown; `isFresh` if that has just been opened. */
  constructor(private readonly switched: (isFresh: boolean) => void) {}

  get draft(): Draft {
    if (!this.shown) throw new Error("the workspace has not been restored");
    return this.shown.draft;
  }

  get source(): string | Blob {
    return this.shown?.binary ?? this.draft.text;
  }

  /** What undoing the opening would show. Typing makes an opening final. */
  get previous(): Draft | undefined {
    const { isEdited, openedOver } = this.draft;
    return isEdited || !openedOver ? undefined : this.shelf.get(openedOver);
  }

  /** Shows `draft`; failing that the latest one that can be read, or the example. */
  async restore(draft: Draft | undefined = this.shelf.latest): Promise<void> {
    if (!draft) return this.openExample();
    const binary = draft.isBinary ? await this.shelf.binaryOf(draft) : undefined;
    if (!draft.isBinary || binary) return this.show(draft, binary, false);
    // The browser has cleared its database.
    this.shelf.remove(draft);
    return this.restore();
  }

  openExample(): void {
    this.openText("mandelbrot.wat", example);
  }

  openText(name: string, text: string, settings: Settings = this.settingsFor(name)): void {
    this.add({ id: newId(), name, text, isBinary: false, settings });
  }

  async openFile(file: File): Promise<void> {
    const { name } = file;
    if (STARTS_AS_TEXT.test(await file.slice(0, 1024).text())) return this.openText(name, await file.text());
    // A `File` can no longer be read once it has changed on the disk.
    const binary = new Blob([await file.arrayBuffer()]);
    const id = newId();
    await this.shelf.putBinary(id, binary);
    this.add({ id, name, text: "", isBinary: true, settings: this.settingsFor(name) }, binary);
  }

  discard(): Promise<void> {
    const { previous } = this;
    this.shelf.remove(this.draft);
    return this.restore(previous);
  }

  edit(text: string): void {
    this.update({ text, isEdited: true });
  }

  configure(changes: Partial<Settings>): void {
    this.update({ settings: { ...this.draft.settings, ...changes } });
  }

  /** A new build of a file keeps all its settings. No other module inherits grants. */
  private settingsFor(name: string): Settings {
    const { settings = DEFAULT_SETTINGS, name: shownName } = this.shown?.draft ?? {};
    return name === shownName ? settings : { target: settings.target, level: settings.level, directories: [] };
  }

  private add(fields: Omit<Draft, "isEdited" | "usedAt">, binary?: Blob): void {
    this.show({ ...fields, isEdited: false, usedAt: 0, openedOver: this.shown?.draft.id }, binary, true);
    this.shelf.prune();
  }

  private show(draft: Draft, binary: Blob | undefined, isFresh: boolean): void {
    this.shown = { draft, binary };
    this.update({});
    this.switched(isFresh);
  }

  /** If another tab has typed into the same draft, this tab goes on with a copy. */
  private update(changes: Partial<Draft>): void {
    const { id, text } = this.draft;
    const isOvertaken = (this.shelf.get(id)?.text ?? text) !== text;
    const draft = { ...this.draft, ...changes, id: isOvertaken ? newId() : id, usedAt: Date.now() };
    this.shown = { ...this.shown, draft };
    this.shelf.put(draft);
  }
}
