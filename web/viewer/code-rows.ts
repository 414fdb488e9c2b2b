// The machine code, with a heading for each block and a label for each target of a jump.

import type { StretchRecord } from "../../host/explain/record.js";
import { type Move, Moves, moveKind } from "./allocation/moves.js";
import { movedName } from "./allocation/reasons.js";
import { lastAtMost } from "./collections.js";
import { type Child, html, span } from "./dom.js";
import type { Model, Select, Selection } from "./model.js";
import { blockHeading } from "./node-rows.js";
import type { Row } from "./row-list.js";
import { count, valueName } from "./words.js";

const LABEL = /\.L([0-9a-f]+)\b/g;

export function codeRows(model: Model, select: Select): Row[] {
  const { lines, stretches, bytes, dataOffset } = model.explanation.code;
  const targets = new Set(lines.flatMap(({ text }) => text.match(LABEL) ?? []));
  const movesByLine = findMoves(model);
  const rows: Row[] = [];
  let next = 0;
  for (const [i, { offset, text }] of lines.entries()) {
    for (; (stretches[next]?.offset ?? Infinity) <= offset; next++) {
      rows.push(...headingOf(model, stretches[next] as StretchRecord));
    }
    const stretch = stretches[Math.max(0, next - 1)] as StretchRecord;
    const encoding = bytes.slice(2 * offset, 2 * (lines[i + 1]?.offset ?? dataOffset));
    const label = `.L${offset.toString(16)}`;
    if (targets.has(label)) rows.push({ classes: "label", content: () => [`${label}:`] });
    const moves = movesByLine.get(offset);
    const keys = moves ? [...new Set(moves.flatMap(({ value }) => value ?? []))] : stretch.nodes;
    const note = moves ? moves.map((move) => moveNote(model, move)).join(", ") : keys.map(valueName).join(" ");
    rows.push({
      classes: stretch.purpose,
      content: () => drawLine(offset, text, encoding, note),
      isMarked: (selection) => (moves ? isMoveMarked(moves, selection) : isMarked(stretch, selection)),
      choose: () => select({ ...model.selectNodes(keys), position: stretch.position, moves }),
    });
  }
  const dataBytes = bytes.length / 2 - dataOffset;
  if (dataBytes > 0) rows.push(heading([`${count(dataBytes, "byte")} of literals and jump tables`]));
  return rows;
}

/** By offset. A move is one instruction, mostly; where a gap has more, each of them stands for all its moves. */
function findMoves({ explanation: { code, allocation } }: Model): Map<number, Move[]> {
  const finder = new Moves(allocation);
  const byLine = new Map<number, Move[]>();
  let line = 0;
  for (const [i, stretch] of code.stretches.entries()) {
    const end = code.stretches[i + 1]?.offset ?? code.dataOffset;
    const first = line;
    while ((code.lines[line]?.offset ?? end) < end) line++;
    const moves = finder.of(stretch);
    if (moves.length === 0) continue;
    for (const [k, { offset }] of code.lines.slice(first, line).entries()) {
      byLine.set(offset, moves.length === line - first ? moves.slice(k, k + 1) : moves);
    }
  }
  return byLine;
}

function moveNote(model: Model, move: Move): string {
  return `${moveKind(move)} ${movedName(model, move)}`;
}

/** A piece on the stack marks the moves that fill and read it. */
function isMoveMarked(moves: Move[], selection: Selection): boolean {
  const { piece } = selection;
  if (piece?.area !== "stack") return moves === selection.moves;
  return moves.some(({ value, from, to }) => value === piece.value && (from === piece.place || to === piece.place));
}

function heading(content: Child[]): Row {
  return { classes: "heading", content: () => content };
}

function headingOf(model: Model, { purpose, position, roots }: StretchRecord): Row[] {
  if (roots) return [{ classes: "comment", content: () => [`safepoint: ${roots.join(" ") || "no references"}`] }];
  if (purpose === "stubs") return [heading(["out of line"])];
  const block = model.schedule.flow.blocks[lastAtMost(model.explanation.allocation.blockStarts, position)];
  if (purpose !== "block" || !block) return [];
  const content = (): Child[] => blockHeading(model, model.schedule, block);
  return [{ classes: "heading", content, isMarked: ({ nodes }) => nodes.has(block.head.key) }];
}

/** A piece of a live range also marks the instructions that use it. */
function isMarked({ nodes, position, purpose }: StretchRecord, selection: Selection): boolean {
  if (nodes.some((key) => selection.workers.has(key))) return true;
  const { piece } = selection;
  if (piece) return purpose === "instruction" && piece.uses.some((use) => use >> 1 === position >> 1);
  return selection.nodes.size === 0 && selection.position === position;
}

function drawLine(offset: number, text: string, encoding: string, note: string): Child[] {
  const [, mnemonic = "", operands] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  return [
    html("span", "offset", { title: encoding.replace(/..\B/g, "$& ") }, offset.toString(16)),
    span("operator", `${mnemonic.padEnd(6)} `),
    span("operands", operands),
    span("note", note),
  ];
}
