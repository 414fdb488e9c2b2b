// Rewrites the two things that the specification's modules may hold and the text parser refuses.

import { type Expression, keywordOf, type List, readExpressions, ScriptError } from "./syntax.js";

/** Characters that can make source display out of order. The parser takes them only as escapes. */
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069\u206c]/g;

/** The keywords of a legacy `try` from its body on. */
const TRY_CLAUSES = /^do( delegate|( catch)*( catch_all)?)$/;

interface Edit {
  start: number;
  end: number;
  replacement: string;
}

export function prepareModuleText(text: string): string {
  const unfolded = /\(\s*do\b/.test(text) ? unfoldLegacyTry(text) : text;
  return unfolded.replace(DIRECTION_CONTROLS, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/** Turns `(try (do A) (catch $e B))` into `try A catch $e B end`. Ill-formed text is left for the parser to reject. */
function unfoldLegacyTry(text: string): string {
  let pending: Expression[];
  try {
    pending = readExpressions(text);
  } catch (error) {
    if (error instanceof ScriptError) return text;
    throw error;
  }
  const edits: Edit[] = [];
  for (let expression = pending.pop(); expression; expression = pending.pop()) {
    if (expression.kind !== "list") continue;
    if (keywordOf(expression) === "try") edits.push(...unfoldingOf(expression));
    for (const item of expression.items) pending.push(item);
  }
  return applyEdits(text, edits);
}

function unfoldingOf(folded: List): Edit[] {
  const clauses = folded.items.slice(folded.items.findIndex((item) => keywordOf(item) === "do")) as List[];
  const keywords = clauses.map((clause) => keywordOf(clause) ?? "?");
  if (!TRY_CLAUSES.test(keywords.join(" "))) return [];
  const doKeyword = clauses[0]?.items[0] as Expression;
  return [
    { start: doKeyword.start, end: doKeyword.end, replacement: " " },
    ...withoutParentheses(folded, keywords.includes("delegate") ? " " : " end "),
    ...clauses.flatMap((clause) => withoutParentheses(clause, " ")),
  ];
}

function withoutParentheses({ start, end }: List, closing: string): Edit[] {
  return [
    { start, end: start + 1, replacement: " " },
    { start: end - 1, end, replacement: closing },
  ];
}

function applyEdits(text: string, edits: Edit[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, replacement } of edits.sort((a, b) => a.start - b.start)) {
    result += text.slice(position, start) + replacement;
    position = end;
  }
  return result + text.slice(position);
}
