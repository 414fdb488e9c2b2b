// The playground's page: an editor beside the viewer, and a worker that compiles whenever the text or an option changes.

import { button, type Child, span } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { count, duration } from "../viewer/words.js";
import { Compiler } from "./compiler.js";
import { Controls } from "./controls.js";
import { Exchange } from "./exchange.js";
import type { Answer, Task } from "./messages.js";
import { ModulePane } from "./module-pane.js";
import { Workspace } from "./workspace.js";

/** Typing must pause this long before the module is compiled. */
const PAUSE_MILLISECONDS = 200;

class Playground {
  private readonly compiler = new Compiler((reply) => this.receive(reply));
  private readonly workspace = new Workspace((isFresh) => this.showDraft(isFresh));
  private readonly viewer = new Viewer();
  private readonly pane = new ModulePane(this.workspace, () => this.compileAfterPause());
  private readonly exchange = new Exchange(this.workspace, this.pane);
  private readonly controls = new Controls({
    configure: (changes) => {
      this.workspace.configure(changes);
      this.compile();
    },
    grant: (directories) => this.workspace.configure({ directories }),
    explain: ({ index, name }) => {
      this.workspace.configure({ function: { index, name } });
      this.isSameFunction = false;
      this.send({ kind: "explain", function: index });
    },
    open: (file) => this.exchange.open(file),
    share: () => this.exchange.share(),
    download: () => this.download(),
  });
  /** A binary that has just been opened. If it is refused there is nothing to look at, so the module before comes back. */
  private isOnTrial = false;
  /** Whether the next explanation is of the function that the viewer shows. */
  private isSameFunction = false;
  private pause: ReturnType<typeof setTimeout> | undefined;

  async start(): Promise<void> {
    await this.workspace.restore();
    this.viewer.element.prepend(this.pane.element);
    document.body.append(this.controls.element, this.viewer.element);
    addEventListener("beforeunload", (event) => this.workspace.shelf.holdsUnstoredEdits && event.preventDefault());
    await this.exchange.followLink();
  }

  private showDraft(isFresh: boolean): void {
    const { isBinary, settings } = this.workspace.draft;
    this.isOnTrial = isFresh && isBinary;
    this.isSameFunction = false;
    this.viewer.element.classList.add("stale");
    this.pane.show();
    this.controls.show(settings);
    this.compile();
  }

  private compileAfterPause(): void {
    this.compiler.abandon();
    this.controls.setReady(false);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.compile(), PAUSE_MILLISECONDS);
  }

  private compile(): void {
    clearTimeout(this.pause);
    this.controls.setReady(false);
    const { target, level } = this.workspace.draft.settings;
    this.send({ kind: "compile", source: this.workspace.source, options: { target, optimizationLevel: level } });
  }

  private download(): void {
    const { name, settings } = this.workspace.draft;
    const stem = name.replace(/\.[^.]*$/, "") || "module";
    this.pane.tell("", "Linking…");
    this.compiler.send({ kind: "link", stem, directories: settings.directories });
  }

  private send(task: Task): void {
    this.viewer.element.setAttribute("aria-busy", "true");
    this.compiler.send(task);
  }

  private receive(answer: Answer): void {
    switch (answer.kind) {
      case "progress":
        this.pane.progress.value = answer.fraction;
        this.pane.report("", `${answer.task}… ${Math.round(100 * answer.fraction)}%`);
        break;
      case "compiled":
        this.showModule(answer);
        break;
      case "explained":
        this.showFunction(answer);
        break;
      case "linked":
        this.exchange.save(answer);
        break;
      case "unlinked":
        this.pane.tell("error", `Cannot download: ${answer.message}`);
        break;
      case "failed":
        this.showFailure(answer);
        break;
      case "unavailable": {
        const retry = button("link", "Load the compiler again", () => this.compile(), "Try again");
        this.fail(undefined, `The compiler could not be loaded (${answer.message}). `, retry);
        break;
      }
    }
  }

  private showModule({ functions, milliseconds, whyLibrary, whyIncomplete }: Answer & { kind: "compiled" }): void {
    const summary = `Compiled ${count(functions.length, "function")} in ${duration(milliseconds)}.`;
    const remark = whyLibrary
      ? span("comment", ` It is a library, not an executable: ${whyLibrary}.`)
      : whyIncomplete && span("comment", ` It is no complete command: ${whyIncomplete}.`);
    this.isOnTrial = false;
    this.pane.report("", summary, remark);
    this.pane.editor.markError(undefined);
    this.controls.setLibrary(whyLibrary !== undefined);
    const before = this.controls.functions.shown;
    const chosen = this.controls.functions.offer(functions, before ?? this.workspace.draft.settings.function);
    if (chosen?.index !== before?.index && chosen?.name !== before?.name) this.isSameFunction = false;
    if (chosen) this.send({ kind: "explain", function: chosen.index });
    else this.settle(false, true);
  }

  /** While a function is edited, the views stay where they are. */
  private showFunction({ explanation }: Answer & { kind: "explained" }): void {
    if (!this.isSameFunction) this.viewer.rewind();
    this.isSameFunction = true;
    this.viewer.show(explanation);
    this.settle(true);
  }

  private async showFailure({ message, line }: Answer & { kind: "failed" }): Promise<void> {
    if (!this.isOnTrial) {
      const go = (to: number): Child =>
        button("link", "Go to the line", () => this.pane.editor.goTo(to), `line ${line}:`);
      return this.fail(line, line !== undefined && go(line), message);
    }
    const { name } = this.workspace.draft;
    await this.workspace.discard();
    this.pane.tell("error", `Cannot open ${name}: ${message}`);
  }

  private fail(line: number | undefined, ...content: Child[]): void {
    this.pane.report("error", ...content);
    this.pane.editor.markError(line);
    this.settle(false);
  }

  private settle(isShown: boolean, isCompiled: boolean = isShown): void {
    this.viewer.element.setAttribute("aria-busy", "false");
    this.viewer.element.classList.toggle("stale", !isShown);
    this.controls.setReady(isCompiled);
  }
}

await new Playground().start();
