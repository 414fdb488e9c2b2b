// The library, for any platform. It moves bytes to and from the component, and holds no compiler logic.

import type { Compilation, Options, OsrValue } from "./component/interfaces/gyre-compiler-compiler.js";
import { Core, type CoreCode } from "./core.js";
import { isWindows } from "./entry/command-line/outputs.js";
import type { CompiledLibrary, CompileOptions, LibraryOptions } from "./options.js";
import { withOptions } from "./options-resource.js";
import type { Platform } from "./platform.js";
import { withPreloadsRead } from "./preloads.js";
import { binaryChunks, concatenate, type Source } from "./source.js";
import { TextParser } from "./text-parser.js";

/** Takes a compilation that has been fed through `analyze` and `link`. */
export type Finish = (core: Core, compilation: Compilation) => void;

export interface Steps {
  /** Sets what the library's options cannot say. */
  adjust?: (options: Options) => void;
  finish?: Finish;
}

export interface Linked {
  core: Core;
  compilation: Compilation;
}

const finishAtOnce: Finish = (core, compilation) => {
  core.call(() => compilation.analyze());
  core.call(() => compilation.link());
};

export const ANALYZE_ONLY: Steps = { finish: (core, compilation) => core.call(() => compilation.analyze()) };

/** Shares one load among its callers, and tries again at the next call if it failed. */
function untilSuccess<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

export class Library {
  private currentCore: Core | undefined;
  private coreCode: CoreCode | undefined;
  private readonly loadCompiler = untilSuccess(() => this.platform.loadCompiler());
  /** Loaded on first use, since most input is binary. */
  readonly textParser: () => Promise<TextParser> = untilSuccess(
    async () => new TextParser(await this.platform.loadTextParser()),
  );

  constructor(private readonly platform: Platform) {}

  async compile(source: Source, options?: CompileOptions): Promise<Uint8Array<ArrayBuffer>> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.compileStreaming(source, options)) chunks.push(chunk);
    return concatenate(chunks);
  }

  async *compileStreaming(source: Source, options: CompileOptions = {}): AsyncGenerator<Uint8Array> {
    const { core, compilation } = await this.link(source, options);
    try {
      yield* core.output(compilation);
    } finally {
      core.drop(compilation);
    }
  }

  async compileLibrary(source: Source, options: LibraryOptions = {}): Promise<CompiledLibrary> {
    const emit = options.emit ?? "so";
    const { core, compilation } = await this.link(source, { ...options, emit });
    try {
      const header = new TextDecoder().decode(concatenate([...core.header(compilation)]));
      const compiled = { code: concatenate([...core.output(compilation)]), header };
      const isDll = emit === "so" && isWindows(options.target ?? this.platform.defaultTarget ?? "");
      return isDll ? { ...compiled, importLibrary: concatenate([...core.importLibrary(compilation)]) } : compiled;
    } finally {
      core.drop(compilation);
    }
  }

  /** The caller drops the compilation. */
  async link(source: Source, options: CompileOptions, { adjust, finish = finishAtOnce }: Steps = {}): Promise<Linked> {
    const complete = await withPreloadsRead(options, (preload) => this.binaryChunks(preload));
    const core = await this.core();
    const compilation = this.begin(core, complete, adjust);
    try {
      await this.feed(core, compilation, source);
      finish(core, compilation);
      return { core, compilation };
    } catch (error) {
      core.drop(compilation);
      throw error;
    }
  }

  /** The same for a binary module, once `core` has been awaited. */
  linkNow(bytes: Uint8Array, options: CompileOptions, { adjust, finish = finishAtOnce }: Steps = {}): Linked {
    const core = this.loadedCore();
    const compilation = this.begin(core, options, adjust);
    try {
      core.call(() => compilation.feed(bytes));
      finish(core, compilation);
      return { core, compilation };
    } catch (error) {
      core.drop(compilation);
      throw error;
    }
  }

  /** Resolves if the module is valid, and needs no feature that Gyre refuses. */
  async check(source: Source): Promise<void> {
    const core = await this.core();
    const validation = core.call(() => new core.compiler.Validation());
    try {
      await this.feed(core, validation, source);
      core.call(() => validation.finish());
    } finally {
      core.drop(validation);
    }
  }

  /** JSON. */
  async outline(source: Source): Promise<string> {
    const core = await this.core();
    const outline = core.call(() => new core.compiler.Outline());
    try {
      await this.feed(core, outline, source);
      return core.call(() => outline.describe());
    } finally {
      core.drop(outline);
    }
  }

  async describeOsrEntry(source: Source, name: string, options: CompileOptions): Promise<OsrValue[]> {
    const { core, compilation } = await this.link(source, options, ANALYZE_ONLY);
    try {
      return core.call(() => compilation.describeOsrEntry(`${name}`));
    } finally {
      core.drop(compilation);
    }
  }

  /** The own name of the target that `options` choose. */
  async targetOf(options: CompileOptions): Promise<string> {
    return this.withOptions(await this.core(), { ...options, preload: undefined, embed: undefined }, (resource) =>
      resource.target(),
    );
  }

  /** The instance that serves all calls, until it traps. */
  async core(): Promise<Core> {
    this.coreCode = await this.loadCompiler();
    return this.loadedCore();
  }

  /** Once `core` has been awaited. */
  loadedCore(): Core {
    if (!this.currentCore || this.currentCore.hasTrapped) this.currentCore = new Core(this.coreCode as CoreCode);
    return this.currentCore;
  }

  binaryChunks(source: Source): AsyncGenerator<Uint8Array> {
    return binaryChunks(source, async (text) => (await this.textParser()).parse(text));
  }

  withOptions<T>(core: Core, options: CompileOptions, use: (resource: Options) => T): T {
    return withOptions(core, { ...options, target: options.target ?? this.platform.defaultTarget }, use);
  }

  private begin(core: Core, options: CompileOptions, adjust: Steps["adjust"]): Compilation {
    return this.withOptions(core, options, (resource) => {
      adjust?.(resource);
      return new core.compiler.Compilation(resource);
    });
  }

  private async feed(core: Core, resource: { feed(chunk: Uint8Array): void }, source: Source): Promise<void> {
    for await (const chunk of this.binaryChunks(source)) core.call(() => resource.feed(chunk));
  }
}
