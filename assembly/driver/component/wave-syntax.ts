// Reads calls in WAVE, the text format of component values, into trees. What a word means depends on its type, which is
// left to wave-values.ts.

import { quote } from "../../frontend/wasm/module/wording";
import { FailureKind, fail, hasFailed } from "../../support/failure";

export const enum WaveKind {
  /** A number, a keyword or a label. With a payload it is a case, or a call. */
  Word,
  Char,
  String,
  Tuple,
  List,
  /** A record or flags. */
  Braces,
}

export class WaveNode {
  readonly children: WaveNode[] = [];
  /** Whether a word has parentheses behind it. */
  hasPayload: bool = false;
  /** Whether a word had a `%`, and so is no keyword. */
  isEscaped: bool = false;
  /** Of a record's field. */
  label: string | null = null;

  constructor(
    readonly kind: WaveKind,
    readonly text: string = "",
  ) {}
}

const DELIMITERS: string = "()[]{},:;\"'/ \t\r\n";
const SPACE: string = " \t\r\n";
const ESCAPE_LETTERS: string = "tnr\"'\\";
const ESCAPED: string = "\t\n\r\"'\\";
const MULTILINE_QUOTE: string = '"""';

/** Any number of them, with `;` between. */
export function readWaveCalls(text: string): WaveNode[] {
  return new WaveReader(text).calls();
}

class WaveReader {
  private cursor: i32 = 0;

  constructor(private readonly text: string) {}

  calls(): WaveNode[] {
    const calls: WaveNode[] = [];
    while (!hasFailed() && this.peek() !== "") {
      const call = new WaveNode(WaveKind.Word, this.takeUntil("(;").trim());
      if (this.accept("(")) this.readMembers(call);
      else this.reject('a call, such as name(1, "text")');
      calls.push(call);
      if (!this.accept(";") && this.peek() !== "") this.reject("the end");
    }
    return calls;
  }

  /** From behind the bracket that opens `root` to behind the one that closes it. */
  private readMembers(root: WaveNode): void {
    const open: WaveNode[] = [root];
    while (open.length > 0 && !hasFailed()) {
      const parent = open[open.length - 1];
      const closing = parent.kind === WaveKind.List ? "]" : parent.kind === WaveKind.Braces ? "}" : ")";
      const isSeparated = parent.children.length === 0 || this.accept(",");
      // A record that leaves out all its fields is "{:}".
      if (parent.kind === WaveKind.Braces && parent.children.length === 0) this.accept(":");
      if (this.accept(closing)) {
        open.pop();
        continue;
      }
      if (!isSeparated) this.reject(`"," or "${closing}"`);
      let node = this.readStart();
      if (parent.kind === WaveKind.Braces && node.kind === WaveKind.Word && !node.hasPayload && this.accept(":")) {
        const label = node.text;
        node = this.readStart();
        node.label = label;
      }
      parent.children.push(node);
      if (node.hasPayload || node.kind >= WaveKind.Tuple) open.push(node);
    }
  }

  /** A whole value, or as far as its opening bracket. */
  private readStart(): WaveNode {
    if (this.accept("(")) return new WaveNode(WaveKind.Tuple);
    if (this.accept("[")) return new WaveNode(WaveKind.List);
    if (this.accept("{")) return new WaveNode(WaveKind.Braces);
    if (this.accept(MULTILINE_QUOTE)) return new WaveNode(WaveKind.String, this.readMultiline());
    if (this.accept('"')) return new WaveNode(WaveKind.String, this.readQuoted('"'));
    if (this.accept("'")) return new WaveNode(WaveKind.Char, this.readQuoted("'"));
    const isEscaped = this.accept("%");
    const node = new WaveNode(WaveKind.Word, this.takeUntil(DELIMITERS));
    if (node.text === "") this.reject("a value");
    node.isEscaped = isEscaped;
    node.hasPayload = this.accept("(");
    return node;
  }

  /** Up to `closing`, or with an empty one to the end. */
  private readQuoted(closing: string): string {
    const pieces: string[] = [];
    while (!hasFailed()) {
      pieces.push(this.takeUntil(`${closing}\\\n`));
      const next = this.text.charAt(this.cursor);
      if (next !== closing && next !== "\\") this.reject(`a closing ${closing}`);
      this.cursor++;
      if (next !== "\\") break;
      pieces.push(this.readEscape());
    }
    return pieces.join("");
  }

  private readEscape(): string {
    const letter = this.text.charAt(this.cursor);
    if (letter !== "" && ESCAPE_LETTERS.includes(letter)) {
      this.cursor++;
      return ESCAPED.charAt(ESCAPE_LETTERS.indexOf(letter));
    }
    const start = this.cursor;
    const digits = this.isNext("u{") ? this.takeUntil("}").slice(2).toLowerCase() : "";
    const value = I32.parseInt(digits, 16);
    const isScalar = value >= 0 && value <= 0x10_ffff && (value < 0xd800 || value > 0xdfff);
    const isWhole = digits !== "" && value.toString(16).padStart(digits.length, "0") === digits;
    if (isScalar && isWhole && this.cursor++ < this.text.length) return String.fromCodePoint(value);
    this.cursor = start;
    this.reject("an escape, such as \\n or \\u{e9}");
    return "";
  }

  /** It starts and ends with a line break, and the indentation of its closing quotes is taken off each line. */
  private readMultiline(): string {
    const end = this.text.indexOf(MULTILINE_QUOTE, this.cursor);
    const lines = this.text.slice(this.cursor, max(end, this.cursor)).replaceAll("\r\n", "\n").split("\n");
    const indentation = lines[lines.length - 1];
    if (lines.length < 2 || lines[0] !== "" || indentation.trim() !== "")
      this.reject(`lines, and then ${MULTILINE_QUOTE} on its own`);
    const texts: string[] = [];
    for (let i = 1; i + 1 < lines.length && !hasFailed(); i++) {
      if (!lines[i].startsWith(indentation))
        this.reject(`lines that are indented as far as the closing ${MULTILINE_QUOTE}`);
      texts.push(new WaveReader(lines[i].slice(indentation.length)).readQuoted(""));
    }
    this.cursor = max(end, this.cursor) + MULTILINE_QUOTE.length;
    return texts.join("\n");
  }

  private takeUntil(stops: string): string {
    const start = this.cursor;
    while (this.cursor < this.text.length && !stops.includes(this.text.charAt(this.cursor))) this.cursor++;
    return this.text.slice(start, this.cursor);
  }

  /** The next character behind spaces and comments; empty at the end. */
  private peek(): string {
    while (this.cursor < this.text.length) {
      if (this.isNext("//")) this.takeUntil("\n");
      else if (SPACE.includes(this.text.charAt(this.cursor))) this.cursor++;
      else break;
    }
    return this.text.charAt(this.cursor);
  }

  private isNext(token: string): bool {
    return this.text.substr(this.cursor, token.length) === token;
  }

  private accept(token: string): bool {
    if (this.peek() === "" || !this.isNext(token)) return false;
    this.cursor += token.length;
    return true;
  }

  private reject(expected: string): void {
    const place = this.cursor < this.text.length ? `at ${quote(this.text.substr(this.cursor, 20))}` : "at its end";
    fail(FailureKind.Unlinkable, `cannot read the call ${quote(this.text)}: expected ${expected} ${place}`);
  }
}
