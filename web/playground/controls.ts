// The playground's masthead: the settings, the function, and the buttons for files and links.

import { append, button, fill, html, span } from "../viewer/dom.js";
import { themeSwitch } from "../viewer/theme.js";
import { Directories } from "./directories.js";
import { FunctionPicker } from "./function-picker.js";
import type { FunctionEntry } from "./messages.js";
import { type Directory, LEVELS, type Settings, TARGETS } from "./settings.js";

export interface Actions {
  configure(changes: Pick<Settings, "target" | "level">): void;
  grant(directories: Directory[]): void;
  explain(entry: FunctionEntry): void;
  open(file: File): void;
  share(): void;
  download(): void;
}

export class Controls {
  readonly element: HTMLElement;
  readonly functions: FunctionPicker;
  private readonly target = menu("Target", TARGETS);
  private readonly level = menu(
    "Level",
    LEVELS.map((level) => `-O${level}`),
  );
  private readonly directories: Directories;
  private readonly downloader: HTMLButtonElement;

  constructor(actions: Actions) {
    const picker = html("input", "", { type: "file", accept: ".wasm,.wat", hidden: "" });
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) actions.open(picker.files[0]);
      picker.value = "";
    });
    this.functions = new FunctionPicker(actions.explain);
    this.directories = new Directories(actions.grant);
    this.downloader = button("primary", "Save the compiled module", actions.download, "Download executable");
    const configure = (): void => actions.configure({ target: this.target.value, level: this.level.selectedIndex });
    for (const choice of [this.target, this.level]) choice.addEventListener("change", configure);
    this.element = append(html("header", "masthead"), [
      span("brand", "gyre"),
      html("h1", "", {}, "playground"),
      this.target,
      this.level,
      this.functions.menu,
      this.functions.finder,
      span("spacer"),
      picker,
      button("", "Open a .wasm or .wat file, or drop one on the page", () => picker.click(), "Open…"),
      button("", "Copy a link that carries the text and the options", actions.share, "Share"),
      this.directories.opener,
      this.directories.dialog,
      this.downloader,
      themeSwitch(),
    ]);
    this.setReady(false);
  }

  /** For another module. */
  show({ target, level, directories }: Settings): void {
    this.target.value = target;
    this.level.selectedIndex = level;
    this.directories.show(directories);
    this.functions.clear();
  }

  /** Whether the worker holds a compiled module. */
  setReady(isReady: boolean): void {
    this.downloader.disabled = !isReady;
    this.functions.setEnabled(isReady);
  }

  /** A library's host grants its directories. */
  setLibrary(isLibrary: boolean): void {
    fill(this.downloader, isLibrary ? "Download library" : "Download executable");
    this.directories.opener.hidden = isLibrary;
  }
}

function menu(label: string, choices: string[]): HTMLSelectElement {
  return html(
    "select",
    "",
    { "aria-label": label, title: label, autocomplete: "off" },
    ...choices.map((choice) => html("option", "", {}, choice)),
  );
}
