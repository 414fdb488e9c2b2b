// The module that the playground's worker has compiled last.

import { isWindows } from "../../host/entry/command-line/outputs.js";
import { GyreError } from "../../host/error.js";
import type { Explanation } from "../../host/explain/explanation.js";
import { Inspection } from "../../host/explain/inspection.js";
import type { Library } from "../../host/library.js";
import type { CompileOptions } from "../../host/options.js";
import { isComponent } from "../../host/source.js";
import { lineInBody, lineInSection, lineOfSyntaxError } from "./error-lines.js";
import type { FunctionEntry } from "./messages.js";

/** So much of a module is compiled between two reports of progress. */
const BATCH_BYTES = 200_000;

export class Session {
  private binary: Uint8Array | undefined;
  private inspection: Inspection | undefined;
  /** Those with a body. */
  functions: FunctionEntry[] = [];

  constructor(
    private readonly library: Library,
    private readonly source: string | Blob,
    private readonly options: CompileOptions,
  ) {}

  get whyLibrary(): string | undefined {
    return this.opened.whyLibrary;
  }

  get whyIncomplete(): string | undefined {
    return this.opened.whyIncomplete;
  }

  get isForWindows(): boolean {
    return isWindows(this.options.target ?? "");
  }

  /** Yields the share that is done. */
  async *compile(): AsyncGenerator<number> {
    const { library, source } = this;
    this.binary =
      typeof source === "string"
        ? (await library.textParser()).parse(source)
        : new Uint8Array(await source.arrayBuffer());
    this.inspection = await Inspection.open(library, this.binary, this.options);
    const { core, compilation, names } = this.inspection;
    const sizes = [...core.call(() => compilation.functionSizes())];
    this.functions = sizes.flatMap((bytes, index) => (bytes > 0 ? { index, bytes, name: names[index] ?? "" } : []));
    const total = sizes.reduce((sum, size) => sum + size, 0);
    for (let first = 0, done = 0; first < sizes.length; yield done / Math.max(total, 1)) {
      let end = first;
      for (const goal = done + BATCH_BYTES; end < sizes.length && done < goal; end++) done += sizes[end] as number;
      core.call(() => compilation.compileFunctions(first, end - first));
      first = end;
    }
  }

  explain(index: number): Promise<Explanation> {
    return this.opened.explain(index);
  }

  /** Linking ends a compilation, so another one takes this one's code. */
  async link(additions: Pick<CompileOptions, "directories" | "dllName">): Promise<Blob> {
    const { core, compilation, options, names } = this.opened;
    const fragments = core.call(() => compilation.exportFragments(0, names.length));
    const linked = await this.library.link(
      this.binary as Uint8Array,
      { ...options, ...additions },
      {
        finish: (core, twin) =>
          core.call(() => {
            twin.analyze();
            twin.importFragments(fragments);
            twin.link();
          }),
      },
    );
    try {
      const chunks = [...linked.core.output(linked.compilation)] as Uint8Array<ArrayBuffer>[];
      // Chromium takes a file of no type for text, and adds .txt to its name.
      return new Blob(chunks, { type: "application/octet-stream" });
    } finally {
      linked.core.drop(linked.compilation);
    }
  }

  /** For a failure of `compile`, if the source is a module's text. */
  async lineOf(error: GyreError): Promise<number | undefined> {
    const { source, binary, library } = this;
    if (typeof source !== "string") return undefined;
    if (!binary) return lineOfSyntaxError(error);
    if (isComponent(binary)) return undefined;
    if (!this.inspection || error.functionIndex === undefined) {
      const check = (bytes: Uint8Array): Promise<GyreError | undefined> =>
        library.check(bytes).then(
          () => undefined,
          (failure) => (failure instanceof GyreError ? failure : Promise.reject(failure)),
        );
      return lineInSection(source, binary, error, check);
    }
    // A compilation that has failed answers nothing else.
    const fresh = await Inspection.open(library, binary, this.options);
    const body = fresh.source(error.functionIndex);
    fresh.dispose();
    const bodyIndex = this.functions.findIndex(({ index }) => index === error.functionIndex);
    return body.kind === "wasm" ? lineInBody(source, bodyIndex, body, error.offset ?? 0) : undefined;
  }

  dispose(): void {
    this.inspection?.dispose();
  }

  private get opened(): Inspection {
    if (!this.inspection) throw new Error("no module has been compiled");
    return this.inspection;
  }
}
