// A module that has been analyzed, and whose functions can be explained.

import type { Compilation } from "../component/interfaces/gyre-compiler-compiler.js";
import type { Core } from "../core.js";
import { GyreError } from "../error.js";
import { ANALYZE_ONLY, type Library } from "../library.js";
import type { CompileOptions } from "../options.js";
import { isComponent } from "../source.js";
import type { Explanation, Listing } from "./explanation.js";
import { listBody } from "./listing.js";
import type { FunctionRecord, SourceRecord } from "./record.js";

/** A browser's clock is coarse, so a function is compiled again and again for a whole round. */
const ROUND_MILLISECONDS = 12;
/** The best of so many leaves out a cold engine and a busy machine. */
const TIMING_ROUNDS = 5;

export class Inspection {
  /** By function index; empty for one without. */
  readonly names: string[];
  /** Why `build` would refuse the component, if `open` chose options with which it does not. */
  whyIncomplete: string | undefined;

  private constructor(
    private readonly library: Library,
    readonly core: Core,
    readonly compilation: Compilation,
    readonly options: CompileOptions,
    /** Why the module is taken for a library, if `open` chose that. */
    readonly whyLibrary?: string,
  ) {
    this.names = core.call(() => compilation.functionNames());
  }

  /** Without `options.emit`, a module is an executable if it can be one, and else a shared library. */
  static async open(library: Library, source: Uint8Array, options: CompileOptions): Promise<Inspection> {
    try {
      return await Inspection.analyze(library, source, options);
    } catch (error) {
      if (options.emit || !(error instanceof GyreError) || error.kind !== "unlinkable") throw error;
      if (isComponent(source)) return Inspection.openIncomplete(library, source, options, error.message);
      // Options that only an executable takes, such as preloaded modules, say that one was meant.
      return Inspection.analyze(library, source, { ...options, emit: "so" }, error.message).catch((second: unknown) => {
        throw second instanceof GyreError && second.kind === "usage" ? error : second;
      });
    }
  }

  /** Its unknown imports trap, and if that is not enough, nothing calls its exports. */
  private static async openIncomplete(
    library: Library,
    source: Uint8Array,
    options: CompileOptions,
    reason: string,
  ): Promise<Inspection> {
    const trapping: CompileOptions = { ...options, unknownImports: "trap" };
    const inspection = await Inspection.analyze(library, source, trapping).catch(() =>
      Inspection.analyze(library, source, { ...trapping, invoke: { name: "" } }),
    );
    inspection.whyIncomplete = reason;
    return inspection;
  }

  private static async analyze(
    library: Library,
    source: Uint8Array,
    options: CompileOptions,
    whyLibrary?: string,
  ): Promise<Inspection> {
    // Nothing is run.
    const trusting = { ...options, trustTrees: true };
    const { core, compilation } = await library.link(source, trusting, ANALYZE_ONLY);
    return new Inspection(library, core, compilation, options, whyLibrary);
  }

  find(name: string): number {
    return this.core.call(() => this.compilation.findFunction(name));
  }

  source(index: number): SourceRecord {
    return JSON.parse(this.core.call(() => this.compilation.describeSource(index)));
  }

  async explain(index: number): Promise<Explanation> {
    const record: FunctionRecord = JSON.parse(this.core.call(() => this.compilation.explain(index)));
    const milliseconds = this.timePasses(index);
    const listings: Listing[] = [];
    for (const listed of new Set([index, ...record.inlinings.map((inlining) => inlining.function)])) {
      listings.push(await this.list(listed));
    }
    const settings = await this.describeSettings();
    return { function: index, name: this.nameOf(index), settings, milliseconds, listings, ...record };
  }

  dispose(): void {
    this.core.drop(this.compilation);
  }

  private nameOf(index: number): string {
    return this.names[index] || `function ${index}`;
  }

  private async list(index: number): Promise<Listing> {
    const source = this.source(index);
    const listing = { function: index, name: this.nameOf(index) };
    if (source.kind === "wasm") {
      return { ...listing, lines: listBody(source, await this.library.textParser(), this.names) };
    }
    const imported = [{ origin: 0, fileOffset: 0, depth: 0, text: ";; imported: this code passes calls on" }];
    return { ...listing, lines: source.kind === "tree" ? source.lines : imported };
  }

  /** With recording off. */
  private timePasses(index: number): number[] {
    const rounds = Array.from({ length: TIMING_ROUNDS }, () => this.timeRound(index));
    const times = rounds.reduce((best, round) => best.map((time, pass) => Math.min(time, round[pass] as number)));
    // The last step runs no pass, and so tells what a call costs.
    const call = times.pop() as number;
    return times.map((time) => Math.max(0, time - call));
  }

  private timeRound(index: number): number[] {
    const totals: number[] = [];
    const deadline = performance.now() + ROUND_MILLISECONDS;
    let runs = 0;
    for (; runs === 0 || performance.now() < deadline; runs++) {
      for (let pass = 0; ; pass++) {
        const before = performance.now();
        const name = this.core.call(() => this.compilation.step(index));
        totals[pass] = (totals[pass] ?? 0) + performance.now() - before;
        if (name === "") break;
      }
    }
    return totals.map((total) => total / runs);
  }

  private async describeSettings(): Promise<string[]> {
    const {
      optimizationLevel = 2,
      emit = "exe",
      disable = [],
      guardRegions,
      compactMemories,
      interruptible,
    } = this.options;
    return [
      await this.library.targetOf(this.options),
      `-O${optimizationLevel}`,
      emit === "exe" ? "executable" : "library",
      ...disable.map((name) => `no ${name}`),
      ...(guardRegions ? ["guard regions"] : []),
      ...(compactMemories ? ["compact memories"] : []),
      ...(interruptible ? ["interruptible"] : []),
    ];
  }
}
