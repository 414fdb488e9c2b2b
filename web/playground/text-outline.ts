// Finds the fields of a module's text, and the instructions of a function in the order of the binary format. The text
// has been parsed, so it is well formed.

/** An atom, or a list and its first word. Lines count from 1. */
export interface Form {
  word: string;
  line: number;
  /** For a list. */
  items?: Form[];
  lastLine: number;
}

const TOKEN = /;;[^\n]*|\(;|;\)|[()\n]|(?:"(?:[^"\\]|\\.)*"|[^\s()";])+/g;
const IN_COMMENT = /\(;|;\)|\n/g;
/** All instructions but those of control have a dot, as no type or number does behind a letter. */
const INSTRUCTION =
  /^(?:[a-z]\w*\.|(?:unreachable|nop|block|loop|if|else|end|drop|select|rethrow|delegate)$|br|return|call|try|catch|throw)/;
const CONSTRUCT = /^(?:block|loop|if|try_table)$/;

export function fieldsOf(text: string): Form[] {
  const root: Form = { word: "", line: 1, items: [], lastLine: 1 };
  const open = [root];
  for (const [token, line] of tokensOf(text)) {
    const list = open.at(-1) as Form;
    const form: Form = { word: token === "(" ? "" : token, line, lastLine: line };
    if (token === ")") {
      (open.pop() as Form).lastLine = line;
    } else if (token === "(") {
      form.items = [];
      list.items?.push(form);
      open.push(form);
    } else if (list.word === "") {
      list.word = token;
    } else {
      list.items?.push(form);
    }
  }
  const fields = root.items?.find(({ word }) => word === "module")?.items ?? root.items ?? [];
  return fields.filter(({ items }) => items !== undefined);
}

/** The line of each instruction, the final `end` included. */
export function instructionLines(func: Form): number[] {
  const lines: number[] = [];
  const waiting: (Form | number)[] = [func.lastLine, ...(func.items ?? []).toReversed()];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (typeof next === "number") lines.push(next);
    else for (const part of unfold(next).reverse()) waiting.push(part);
  }
  return lines;
}

/** What a form stands for, in order: forms inside it, and the lines of its own instructions. */
function unfold({ word, line, items, lastLine }: Form): (Form | number)[] {
  if (!items) return INSTRUCTION.test(word) ? [line] : [];
  if (word === "then") return [...items];
  if (word === "else") return [line, ...items];
  // A folded catch is a clause of a `try_table`.
  if (!INSTRUCTION.test(word) || word.startsWith("catch")) return [];
  if (!CONSTRUCT.test(word)) return [...items, line];
  const condition = word === "if" ? items.findIndex((item) => item.word === "then") : 0;
  return [...items.slice(0, condition), line, ...items.slice(condition), lastLine];
}

function* tokensOf(text: string): Generator<[token: string, line: number]> {
  for (let at = 0, line = 1, commentDepth = 0; ; ) {
    const pattern = commentDepth > 0 ? IN_COMMENT : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0];
    if (token === undefined) return;
    at = pattern.lastIndex;
    if (token === "\n") line++;
    else if (token === "(;") commentDepth++;
    else if (token === ";)") commentDepth--;
    else if (!token.startsWith(";;")) yield [token, line];
  }
}
