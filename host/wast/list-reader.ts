import { type Atom, type Expression, keywordOf, type List, ScriptError, unescapeBytes } from "./syntax.js";

/** Takes the items of one list in order, and throws a `ScriptError` at the first that does not fit. */
export class ListReader {
  readonly list: List;
  readonly keyword: string;
  private position = 1;

  constructor(expression: Expression) {
    const keyword = keywordOf(expression);
    if (expression.kind !== "list" || !keyword) throw new ScriptError('expected "(" and a keyword', expression.line);
    this.list = expression;
    this.keyword = keyword;
  }

  get next(): Expression | undefined {
    return this.list.items[this.position];
  }

  error(problem: string): ScriptError {
    return new ScriptError(`${problem} in (${this.keyword} ...)`, (this.next ?? this.list).line);
  }

  /** Takes the next item if it is an atom that `pattern` matches. */
  optional(pattern: RegExp): Atom | undefined {
    const next = this.next;
    if (next?.kind !== "atom" || !pattern.test(next.text)) return undefined;
    this.position++;
    return next;
  }

  optionalName(): string | undefined {
    return this.optional(/^\$/)?.text;
  }

  atom(): string {
    return this.take("atom").text;
  }

  bytes(): Uint8Array {
    const { text, line } = this.take("string");
    return unescapeBytes(text, line);
  }

  string(): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes());
  }

  /** Reads all of the next item, which must be a list. */
  child<T>(read: (reader: ListReader) => T): T {
    return readList(this.take("list"), read);
  }

  /** Calls `read` until no item is left. */
  rest<T>(read: () => T): T[] {
    const results: T[] = [];
    while (this.next) results.push(read());
    return results;
  }

  skipRest(): void {
    this.position = this.list.items.length;
  }

  private take<Kind extends Expression["kind"]>(kind: Kind): Extract<Expression, { kind: Kind }> {
    const next = this.next;
    if (next?.kind !== kind) throw this.error(`expected ${kind === "atom" ? "a word or number" : `a ${kind}`}`);
    this.position++;
    return next as Extract<Expression, { kind: Kind }>;
  }
}

export function readList<T>(expression: Expression, read: (reader: ListReader) => T): T {
  const reader = new ListReader(expression);
  const result = read(reader);
  if (reader.next) throw reader.error("unexpected item");
  return result;
}
