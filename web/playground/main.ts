// The playground's page: an editor beside the viewer, and a worker that compiles whenever the text or an option changes.

import { button, type Child, fill, html, span } from "../viewer/dom.js";
import { pane } from "../viewer/pane.js";
import { Viewer } from "../viewer/viewer.js";
import { count, duration } from "../viewer/words.js";
import { Controls } from "./controls.js";
import { Editor } from "./editor.js";
import type { Reply, Request } from "./messages.js";

/** Typing must pause this long before the module is compiled. */
const PAUSE_MILLISECONDS = 200;
const HINT = "Type a module in the text format, or drop a .wasm file here.";

class Playground {
  private readonly worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  private readonly viewer = new Viewer();
  private readonly editor = new Editor(() => this.edit());
  private readonly controls = new Controls({
    compile: () => this.compile(),
    explain: (index) => this.send({ id: ++this.latestId, kind: "explain", function: index }),
    open: (file) => this.open(file),
    download: () => this.send({ id: this.latestId, kind: "link" }),
  });
  private readonly fileName = span("comment");
  private readonly progress = html("progress", "", { "aria-label": "Progress" });
  private readonly status = html("div", "status", { role: "status" });
  /** A binary module, which stands in for the editor's text until that is edited. */
  private binary: File | undefined;
  private stem = "module";
  private latestId = 0;
  private pause: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.viewer.element.prepend(
      pane("editor", "Module", [this.fileName], this.editor.element, this.progress, this.status),
    );
    this.viewer.element.classList.add("stale");
    document.body.append(this.controls.element, this.viewer.element);
    this.worker.addEventListener(
      "message",
      ({ data }: MessageEvent<Reply>) => data.id === this.latestId && this.receive(data),
    );
    this.worker.addEventListener("error", () => this.fail("The compiler could not be loaded."));
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.open(file);
    });
  }

  async open(file: File): Promise<void> {
    try {
      const isText = /^[\s\ufeff]*[(;]/.test(await file.slice(0, 1024).text());
      const text = isText ? await file.text() : "";
      this.binary = isText ? undefined : file;
      this.stem = file.name.replace(/\.[^.]*$/, "") || this.stem;
      this.editor.load(text, isText ? HINT : `This module is binary, ${count(file.size, "byte")}.\n${HINT}`);
      fill(this.fileName, file.name);
      this.compile();
    } catch (error) {
      this.fail(`Cannot read ${file.name}: ${(error as Error).message}`);
    }
  }

  private edit(): void {
    if (this.binary) fill(this.fileName);
    this.binary = undefined;
    this.latestId++;
    this.controls.setReady(false);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.compile(), PAUSE_MILLISECONDS);
  }

  private compile(): void {
    this.controls.setReady(false);
    const source = this.binary ?? this.editor.text;
    this.send({ id: ++this.latestId, kind: "compile", source, options: this.controls.options });
  }

  private send(request: Request): void {
    this.viewer.element.setAttribute("aria-busy", "true");
    this.worker.postMessage(request);
  }

  private receive(reply: Reply): void {
    switch (reply.kind) {
      case "progress":
        this.progress.value = reply.fraction;
        this.report("", `${reply.task}… ${Math.round(100 * reply.fraction)}%`);
        break;
      case "compiled":
        this.showModule(reply);
        break;
      case "explained":
        this.viewer.show(reply.explanation);
        this.settle(true);
        break;
      case "linked":
        this.save(reply.file, reply.isLibrary ? `${this.stem}.so` : this.stem, reply.isLibrary);
        break;
      case "failed":
        this.fail(reply.message, reply.line);
        break;
    }
  }

  private showModule({ functions, milliseconds, whyLibrary }: Reply & { kind: "compiled" }): void {
    const summary = `Compiled ${count(functions.length, "function")} in ${duration(milliseconds)}.`;
    this.report("", summary, whyLibrary && span("comment", ` It is a library, not an executable: ${whyLibrary}.`));
    this.editor.markError(undefined);
    const chosen = this.controls.offer(functions, whyLibrary !== undefined);
    if (chosen) this.send({ id: ++this.latestId, kind: "explain", function: chosen.index });
    else this.settle(false, true);
  }

  private save(file: Blob, name: string, isLibrary: boolean): void {
    const link = html("a", "", { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    this.report("", `Saved ${name}, ${count(file.size, "byte")}.`, !isLibrary && " Make it executable with chmod +x.");
    this.viewer.element.setAttribute("aria-busy", "false");
  }

  private fail(message: string, line?: number): void {
    const place = line !== undefined && button("link", "Go to the line", () => this.editor.goTo(line), `line ${line}:`);
    this.report("error", place, message);
    this.editor.markError(line);
    this.settle(false);
  }

  private settle(isShown: boolean, isCompiled: boolean = isShown): void {
    this.viewer.element.setAttribute("aria-busy", "false");
    this.viewer.element.classList.toggle("stale", !isShown);
    this.controls.setReady(isCompiled);
  }

  private report(kind: "" | "error", ...content: Child[]): void {
    fill(this.status, ...content).className = `status ${kind}`;
  }
}

const example = await fetch("example.wat");
await new Playground().open(new File([await example.blob()], "mandelbrot.wat"));
