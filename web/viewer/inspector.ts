// The pane that tells the story of what is selected, or else what the pass at hand changed.

import type { Key, NodeRecord, PieceRecord } from "../../host/explain/record.js";
import { type Move, moveKind } from "./allocation/moves.js";
import { describeDecision, describeMove, Histories } from "./allocation/reasons.js";
import { button, type Child, fill, html, span } from "./dom.js";
import type { Model, Select, Selection } from "./model.js";
import { drawNode } from "./node-rows.js";
import { pane } from "./pane.js";
import type { Change, Stage } from "./stage.js";
import { iterationName, valueName } from "./words.js";

const MOST_LISTED = 200;
const CHANGES: Change[] = ["added", "changed", "moved"];

export class Inspector {
  private readonly body = html("div", "story", { "aria-live": "polite", tabindex: 0 });
  readonly element: HTMLElement = pane("inspector", "Details", [], this.body);

  constructor(private readonly select: Select) {}

  show(model: Model, stage: Stage, selection: Selection): void {
    const hadFocus = this.body.contains(document.activeElement);
    fill(this.body, ...new Story(model, stage, this.select).tell(selection));
    this.body.scrollTop = 0;
    if (hadFocus) this.body.focus();
  }
}

class Story {
  constructor(
    private readonly model: Model,
    private readonly stage: Stage,
    private readonly select: Select,
  ) {}

  tell(selection: Selection): Child[] {
    const [key, ...others] = selection.nodes;
    if (selection.moves) return selection.moves.flatMap((move) => this.ofMove(move));
    // The pane is low, so what was asked about comes first.
    if (key !== undefined && selection.piece) return [...this.ofPlaces([selection.piece]), ...this.ofNode(key)];
    if (key !== undefined && others.length === 0) return [...this.ofNode(key), ...this.ofPlaces(this.piecesOf(key))];
    if (key !== undefined) return this.ofNodes([key, ...others]);
    if (selection.origins.size > 0)
      return [paragraph("This made no node of its own: it is a constant, a local or a label, or it was folded.")];
    if (selection.position === undefined) {
      return [
        ...this.ofPass(),
        ...this.list("Allocations that the passes removed", this.model.removedAllocations, "removed"),
      ];
    }
    return [paragraph("No node asked for this: it is a jump, a stub or part of the frame.")];
  }

  private ofPass(): Child[] {
    const { name, previous, changes, removed } = this.stage;
    const hint = paragraph(span("comment", "Select anything to find it in the other views. [ and ] change the pass."));
    if (!previous) return [paragraph("Decoding built this graph, folding and sharing nodes as it went."), hint];
    if (changes.size + removed.length === 0) return [paragraph(`${name} changed nothing.`), hint];
    const keysOf = (change: Change): Key[] => [...changes.keys()].filter((key) => changes.get(key) === change);
    return [
      hint,
      ...this.list(
        `Removed by ${name}`,
        removed.map(({ key }) => key),
        "removed",
      ),
      ...CHANGES.flatMap((change) => this.list(`${change} by ${name}`, keysOf(change), change)),
    ];
  }

  private ofNodes(keys: Key[]): Child[] {
    const { name, byKey } = this.stage;
    const present = keys.filter((key) => byKey.has(key));
    const absent = keys.filter((key) => !byKey.has(key));
    return [...this.list("Nodes", present, ""), ...this.list(`Not in the graph after ${name}`, absent, "removed")];
  }

  private ofNode(key: Key): Child[] {
    const stage = this.stageWith(key);
    const node = stage?.byKey.get(key);
    if (!stage || !node) return [paragraph(`${valueName(key)} is a temporary that instruction selection made.`)];
    const inputs = node.inputs.filter((input) => stage.flow.blockOf.has(input));
    const users = (stage.users.get(key) ?? []).filter((user) => user.block !== undefined).map((user) => user.key);
    return [
      html("p", "subject", {}, ...drawNode(stage, node)),
      fact("History", this.historyOf(node).join(", ")),
      node.iteration !== undefined &&
        fact(
          "Copy",
          `${iterationName(node.iteration)} `,
          ...(node.original === undefined ? [] : ["from ", this.link(node.original)]),
        ),
      inputs.length > 0 && fact("Inputs", ...this.links(inputs)),
      node.effect !== undefined && fact("After", this.link(node.effect)),
      users.length > 0 && fact("Users", ...this.links(users)),
      this.model.isFolded(key) && fact("Code", "none of its own: its users' instructions do its work"),
    ];
  }

  private historyOf({ key }: NodeRecord): string[] {
    return this.model.stages.flatMap(({ name, previous, byKey, changes, removed }) => {
      if (!previous) return byKey.has(key) ? [`built by ${name}`] : [];
      const change = removed.some((node) => node.key === key) ? "removed" : changes.get(key);
      return change ? [`${change} by ${name}`] : [];
    });
  }

  private ofMove(move: Move): Child[] {
    const { value, constant, from, to } = move;
    const sentence = describeMove(this.model, move);
    if (value === undefined || constant !== undefined) return [paragraph(sentence)];
    const spills = this.piecesOf(value).filter(({ area, place }) => area === "stack" && [from, to].includes(place));
    if (spills.length > 0) return [paragraph(sentence), ...this.ofPlaces(spills), ...this.ofNode(value)];
    // The slot is not this value's, and so is that of a phi which it flows into.
    const phis = this.model.schedule.users.get(value)?.filter(({ op }) => op === "phi") ?? [];
    const slots = phis.flatMap(({ key }) => this.piecesOf(key)).filter(({ place }) => place === to);
    const [slot] = moveKind(move) === "spill" ? slots : [];
    const phi = slot && ` There it becomes the phi ${valueName(slot.value)}.`;
    return [paragraph(sentence, phi), ...this.ofPlaces(slot ? slots : this.piecesOf(value)), ...this.ofNode(value)];
  }

  private piecesOf(key: Key): PieceRecord[] {
    return this.model.piecesByValue.get(key) ?? [];
  }

  private ofPlaces(pieces: PieceRecord[]): Child[] {
    if (pieces.length === 0) return [];
    const histories = new Histories(this.model.explanation.allocation);
    const decisions = new Set(pieces.flatMap((piece) => histories.of(piece)).map(describeDecision));
    const places = new Set(pieces.map((piece) => histories.describe(piece)));
    const sentences = [...decisions, ...places].slice(0, MOST_LISTED);
    return [fact("Allocation", ...sentences.map((sentence) => html("div", "", {}, sentence)))];
  }

  private list(title: string, keys: Key[], kind: string): Child[] {
    if (keys.length === 0) return [];
    const lines = keys.slice(0, MOST_LISTED).map((key) => {
      const stage = this.stageWith(key) as Stage;
      return this.link(key, `line ${kind}`, drawNode(stage, stage.byKey.get(key) as NodeRecord));
    });
    const rest = keys.length > MOST_LISTED && paragraph(span("comment", `and ${keys.length - MOST_LISTED} more`));
    return [html("h3", "", {}, title), ...lines, rest];
  }

  private stageWith(key: Key): Stage | undefined {
    return this.stage.byKey.has(key) ? this.stage : this.model.stages.findLast(({ byKey }) => byKey.has(key));
  }

  private links(keys: Key[]): HTMLElement[] {
    return keys.slice(0, MOST_LISTED).map((key) => this.link(key));
  }

  private link(key: Key, kind = "", content: Child[] = [valueName(key)]): HTMLElement {
    return button(
      `link ${kind}`,
      `Select ${valueName(key)}`,
      () => this.select(this.model.selectNodes([key])),
      ...content,
    );
  }
}

function paragraph(...content: Child[]): HTMLElement {
  return html("p", "", {}, ...content);
}

function fact(name: string, ...content: Child[]): HTMLElement {
  return html("div", "fact", {}, span("comment", name), html("div", "", {}, ...content));
}
