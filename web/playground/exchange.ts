// What comes into the playground and leaves it: files, links and downloads.

import { html } from "../viewer/dom.js";
import { count } from "../viewer/words.js";
import { fragmentFor, LINK_PREFIX, readFragment } from "./link.js";
import type { Answer } from "./messages.js";
import type { ModulePane } from "./module-pane.js";
import type { Workspace } from "./workspace.js";

const DOWNLOAD_LIFE_MILLISECONDS = 60_000;

export class Exchange {
  constructor(
    private readonly workspace: Workspace,
    private readonly pane: ModulePane,
  ) {
    addEventListener("hashchange", () => this.followLink());
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.open(file);
    });
  }

  async open(file: File): Promise<void> {
    await this.workspace.openFile(file).catch((error: Error) => this.refuse(`Cannot read ${file.name}`, error));
  }

  async followLink(): Promise<void> {
    const { hash, pathname, search } = location;
    if (!hash.startsWith(LINK_PREFIX)) return;
    // Or else a reload would open the link again, over what has been typed since.
    history.replaceState(null, "", pathname + search);
    await readFragment(hash).then(
      ({ text, settings }) => this.workspace.openText("shared.wat", text, settings),
      (error: Error) => this.refuse("Cannot open the link", error),
    );
  }

  async share(): Promise<void> {
    try {
      if (this.workspace.draft.isBinary) throw new Error("a link carries text, and this module is binary");
      const link = new URL(await fragmentFor(this.workspace.draft), location.href).href;
      const field = html("input", "", { "aria-label": "Link", readonly: "", value: link });
      const outcome = await copy(link).then(
        () => "Copied this link: ",
        () => "Copy this link: ",
      );
      this.pane.tell("", outcome, field);
      field.select();
    } catch (error) {
      this.refuse("Cannot make a link", error as Error);
    }
  }

  save({ file, name, grants, isLibrary, needsMode }: Answer & { kind: "linked" }): void {
    const link = html("a", "", { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFE_MILLISECONDS);
    const advice = `${needsMode ? " Make it executable with chmod +x." : ""} It was built with ${grants || "no directory"}.`;
    this.pane.tell("", `Saved ${name}, ${count(file.size, "byte")}.`, !isLibrary && advice);
  }

  private refuse(what: string, error: Error): void {
    this.pane.tell("error", `${what}: ${error.message}.`);
  }
}

/** Rejects where the browser withholds its clipboard, as it does from a page that came by plain HTTP. */
async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
