// Reads the S-expressions of the text format. Comments and annotations are dropped; every node remembers its stretch of
// the source, so that a module's text can be passed on as it was written.

interface Extent {
  start: number;
  end: number;
  line: number;
}

export interface Atom extends Extent {
  kind: "atom";
  text: string;
}

export interface StringLiteral extends Extent {
  kind: "string";
  /** What stands between the quotes, escapes and all. */
  text: string;
}

export interface List extends Extent {
  kind: "list";
  items: Expression[];
}

export type Expression = Atom | StringLiteral | List;

/** Keeps a whole script from running. */
export class ScriptError extends Error {
  constructor(
    message: string,
    readonly line: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const SPACE = /[ \t\r\n]+|;;[^\r\n]*/;
const STRING = /\$?"[^"\\\n]*(?:\\.[^"\\\n]*)*"/;
const ATOM = /[^ \t\r\n()";]+|;/;
const TOKEN = new RegExp(`(${SPACE.source})|\\(;|[()]|${STRING.source}|${ATOM.source}`, "y");
const COMMENT_BRACKET = /\(;|;\)/g;

export function readExpressions(source: string): Expression[] {
  const root: List = { kind: "list", items: [], start: 0, end: source.length, line: 1 };
  const enclosing: List[] = [];
  let list = root;
  for (const token of tokens(source)) {
    const { text, ...extent } = token;
    if (text === "(") {
      enclosing.push(list);
      list = { kind: "list", items: [], ...extent };
    } else if (text === ")") {
      const parent = enclosing.pop();
      if (!parent) throw new ScriptError('unexpected ")"', token.line);
      list.end = token.end;
      if (source[list.start + 1] !== "@") parent.items.push(list);
      list = parent;
    } else {
      list.items.push(leaf(text, extent));
    }
  }
  if (list !== root) throw new ScriptError('this "(" is never closed', (enclosing[1] ?? list).line);
  return root.items;
}

function leaf(text: string, extent: Extent): Atom | StringLiteral {
  if (text.startsWith('"')) return { kind: "string", text: text.slice(1, -1), ...extent };
  if (!text.startsWith('$"')) return { kind: "atom", text, ...extent };
  const name = new TextDecoder().decode(unescapeBytes(text.slice(2, -1), extent.line));
  return { kind: "atom", text: `$${name}`, ...extent };
}

function* tokens(source: string): Generator<Extent & { text: string }> {
  let line = 1;
  for (let start = 0, end = 0; start < source.length; start = end) {
    TOKEN.lastIndex = start;
    const [text, space] = TOKEN.exec(source) ?? [];
    if (text === undefined) throw new ScriptError("this string is never closed", line);
    end = text === "(;" ? endOfComment(source, start, line) : start + text.length;
    if (space || text === "(;") line += source.slice(start, end).split("\n").length - 1;
    else yield { text, start, end, line };
  }
}

/** Block comments nest. */
function endOfComment(source: string, start: number, line: number): number {
  COMMENT_BRACKET.lastIndex = start;
  let depth = 0;
  do {
    const bracket = COMMENT_BRACKET.exec(source);
    if (!bracket) throw new ScriptError("this comment is never closed", line);
    depth += bracket[0] === "(;" ? 1 : -1;
  } while (depth > 0);
  return COMMENT_BRACKET.lastIndex;
}

const STRING_PIECE = /([^\\]+)|\\([\da-fA-F]{2})|\\u\{([\da-fA-F_]+)\}|\\(.)/gs;
const SIMPLE_ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r", '"': '"', "'": "'", "\\": "\\" };
const MAX_CODE_POINT = 0x10ffff;

/** The bytes that a string literal stands for. */
export function unescapeBytes(text: string, line: number): Uint8Array {
  const bytes: number[] = [];
  for (const [piece, plain, byte, digits, letter = ""] of text.matchAll(STRING_PIECE)) {
    if (byte) {
      bytes.push(Number.parseInt(byte, 16));
      continue;
    }
    const codePoint = Number.parseInt(digits?.replaceAll("_", "") ?? "", 16);
    const characters =
      plain ?? (codePoint <= MAX_CODE_POINT ? String.fromCodePoint(codePoint) : SIMPLE_ESCAPES[letter]);
    if (characters === undefined) throw new ScriptError(`unknown escape ${piece}`, line);
    for (const byte of new TextEncoder().encode(characters)) bytes.push(byte);
  }
  return Uint8Array.from(bytes);
}

/** The keyword that opens a list. */
export function keywordOf(expression: Expression | undefined): string | undefined {
  const first = expression?.kind === "list" ? expression.items[0] : undefined;
  return first?.kind === "atom" ? first.text : undefined;
}
