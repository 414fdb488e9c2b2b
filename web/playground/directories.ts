// The button and the dialog that grant directories to a downloaded executable.

import { append, button, fill, html, span } from "../viewer/dom.js";
import { type Directory, describeGrants } from "./settings.js";

const HELP =
  "An executable can open files only in these. A relative path is resolved at launch: “.” is the working directory.";

export class Directories {
  readonly opener: HTMLButtonElement = button("grants", "Grant directories to the download", () => this.open());
  readonly dialog: HTMLDialogElement = html("dialog", "", { "aria-label": "Directories" });
  private readonly list = html("div");
  private rows: Directory[] = [];

  constructor(private readonly changed: (directories: Directory[]) => void) {
    append(this.dialog, [
      html("h2", "", {}, "Directories"),
      html("p", "", {}, HELP),
      this.list,
      html(
        "footer",
        "",
        {},
        button("", "Grant another directory", () => this.addRow(), "Add"),
        span("spacer"),
        button("primary", "Close", () => this.dialog.close(), "Done"),
      ),
    ]);
  }

  show(directories: Directory[]): void {
    this.rows = structuredClone(directories);
    this.label(directories);
  }

  /** A link may bring grants, so they are in plain sight. */
  private label(directories: Directory[]): void {
    fill(this.opener, describeGrants(directories) || "Directories…");
  }

  private open(): void {
    this.draw();
    this.dialog.showModal();
    if (this.rows.length === 0) this.addRow();
  }

  private addRow(): void {
    this.rows.push({ host: "", guest: "", readOnly: false });
    this.draw();
    this.list.lastElementChild?.querySelector("input")?.focus();
  }

  private draw(): void {
    append(
      fill(this.list),
      this.rows.map((row) => this.drawRow(row)),
    );
  }

  private drawRow(row: Directory): HTMLElement {
    const field = (label: string, value: string): HTMLInputElement =>
      html("input", "", { "aria-label": label, placeholder: label, value, spellcheck: "false" });
    const host = field("Path", row.host);
    const guest = field("Guest's name for it", row.guest);
    const readOnly = html("input", "", { type: "checkbox" });
    readOnly.checked = row.readOnly;
    const remove = (): void => {
      this.rows.splice(this.rows.indexOf(row), 1);
      this.draw();
      this.report();
    };
    const element = append(html("div", "grant"), [
      host,
      guest,
      html("label", "", {}, readOnly, "Read-only"),
      button("", "Take this grant back", remove, "Remove"),
    ]);
    element.addEventListener("input", () => {
      Object.assign(row, { host: host.value, guest: guest.value, readOnly: readOnly.checked });
      this.report();
    });
    return element;
  }

  private report(): void {
    const directories = structuredClone(this.rows.filter(({ host }) => host !== ""));
    this.label(directories);
    this.changed(directories);
  }
}
