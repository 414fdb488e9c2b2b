// The text parser and printer of wasm-tools, called through its canonical ABI. Its generated bindings would bring half a megabyte of
// JavaScript and a WASI shim, for three functions between a string and bytes.

import { instantiateCore } from "./core.js";
import { engine } from "./engine.js";
import { GyreError } from "./error.js";

const PARSE = "local:wasm-tools/tools#parse";
const PRINT = "local:wasm-tools/tools#print";
const WIT = "local:wasm-tools/tools#component-wit";
const ERRNO_SUCCESS = 0;
const ERRNO_BAD_DESCRIPTOR = 8;

interface ParserExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  cabi_realloc(oldStart: number, oldSize: number, alignment: number, size: number): number;
  /** Returns the address of a `result<list<u8>, string>`. */
  [PARSE](start: number, size: number): number;
  "cabi_post_local:wasm-tools/tools#parse"(result: number): void;
  /** Likewise of a `result<string, string>`. */
  [PRINT](start: number, size: number): number;
  "cabi_post_local:wasm-tools/tools#print"(result: number): void;
  [WIT](start: number, size: number): number;
  "cabi_post_local:wasm-tools/tools#component-wit"(result: number): void;
}

export class TextParser {
  private instance: ParserExports | undefined;

  constructor(private readonly module: WebAssembly.Module) {}

  /** Turns a module's text into its binary form, which may yet be invalid. */
  parse(text: string): Uint8Array {
    const { isError, bytes } = this.invoke(PARSE, new TextEncoder().encode(text));
    if (isError) throw new GyreError({ kind: "malformed", message: oneLine(new TextDecoder().decode(bytes)) });
    return bytes;
  }

  /** Turns a well-formed module, valid or not, into text with one instruction on each line. */
  print(module: Uint8Array): string {
    const { isError, bytes } = this.invoke(PRINT, module);
    const text = new TextDecoder().decode(bytes);
    if (isError) throw new GyreError({ kind: "malformed", message: `cannot print the function: ${text}` });
    return text;
  }

  /** Nothing for a component that WIT cannot describe, such as one that exports a module. */
  witOf(component: Uint8Array): string | undefined {
    try {
      const { isError, bytes } = this.invoke(WIT, component);
      return isError ? undefined : new TextDecoder().decode(bytes);
    } catch {
      return undefined;
    }
  }

  private invoke(
    name: typeof PARSE | typeof PRINT | typeof WIT,
    input: Uint8Array,
  ): { isError: boolean; bytes: Uint8Array } {
    this.instance ??= instantiate(this.module);
    const parser = this.instance;
    try {
      const start = parser.cabi_realloc(0, 0, 1, input.length) >>> 0;
      new Uint8Array(parser.memory.buffer).set(input, start);
      const result = parser[name](start, input.length) >>> 0;
      const view = new DataView(parser.memory.buffer, result);
      const isError = view.getUint8(0) !== 0;
      const bytes = new Uint8Array(parser.memory.buffer, view.getUint32(4, true), view.getUint32(8, true)).slice();
      parser[`cabi_post_${name}`](result);
      return { isError, bytes };
    } catch (cause) {
      this.instance = undefined;
      const message = "the text is too large or too deeply nested to parse; give the module in its binary form";
      throw new GyreError({ kind: "limit", message }, { cause });
    }
  }
}

/** The parser gets no files and an empty environment, and its hash tables can do without random seeds. */
function instantiate(module: WebAssembly.Module): ParserExports {
  const wasi: WebAssembly.ModuleImports = {};
  for (const { name } of engine.Module.imports(module)) wasi[name] = (): number => ERRNO_BAD_DESCRIPTOR;
  wasi.random_get = (): number => ERRNO_SUCCESS;
  wasi.environ_sizes_get = (...counts: number[]): number => {
    for (const address of counts) new DataView(parser.memory.buffer).setUint32(address, 0);
    return ERRNO_SUCCESS;
  };
  const { exports } = instantiateCore(module, { wasi_snapshot_preview1: wasi });
  const parser = exports as unknown as ParserExports;
  parser._initialize();
  return parser;
}

/** The parser reports in Rust's debug form: `line: 0, col: 8, snippet: "...", ... kind: Custom("...")` or `Lex(...)`. */
function oneLine(report: string): string {
  const [, line, column] = /line: (\d+), col: (\d+)/.exec(report) ?? [];
  const [, custom, lexical] = /.*offset: \d+ }, kind: (?:Custom\("(.*)"\)|Lex\((.*)\)) } }/s.exec(report) ?? [];
  const problem = custom?.replace(/\\(["'\\])/g, "$1") ?? (lexical ? inWords(lexical) : report);
  const place = line ? ` (at line ${Number(line) + 1}, column ${Number(column) + 1})` : "";
  const advice = problem.startsWith("extra tokens") ? "; if this is a test script, give it to `gyre wast`" : "";
  return `malformed text: ${problem.replace(/\p{Cc}+/gu, " ")}${advice}${place}`;
}

/** Turns `InvalidStringEscape('q')` into `invalid string escape 'q'`. */
function inWords(variant: string): string {
  const [, name = variant, detail = ""] = /^(\w+)\((.*)\)$/s.exec(variant) ?? [];
  const words = name.replace(/\B[A-Z]/g, " $&").toLowerCase();
  return `${words.replace("eof", "end of text")} ${detail}`.trimEnd();
}
