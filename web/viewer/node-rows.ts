// A graph as text, block by block: the schedule, or a graph that is too large to draw.

import type { NodeRecord } from "../../host/explain/record.js";
import { type Child, classes, span } from "./dom.js";
import type { Block } from "./flow.js";
import type { Model, Select } from "./model.js";
import type { Row } from "./row-list.js";
import type { Stage } from "./stage.js";
import { iterationName, rounded } from "./words.js";

export function nodeRows(model: Model, stage: Stage, select: Select): Row[] {
  return stage.flow.blocks.flatMap((block) => [
    { classes: "heading", content: () => blockHeading(model, stage, block) },
    ...block.nodes.map((node) => nodeRow(model, stage, node, select)),
  ]);
}

function nodeRow(model: Model, stage: Stage, node: NodeRecord, select: Select): Row {
  const change = stage.changes.get(node.key);
  return {
    classes: classes("node", change, node.iteration !== undefined && "copy"),
    content: () => [...drawNode(stage, node), stage.isSchedule && change === "moved" && span("tag", "moved here")],
    isMarked: ({ nodes }) => nodes.has(node.key),
    choose: () => select(model.selectNodes([node.key])),
  };
}

export function drawNode(stage: Stage, node: NodeRecord): Child[] {
  return stage.wordsOf(node).flatMap(([kind, text]) => [span(kind, text), " "]);
}

export function blockHeading(model: Model, stage: Stage, block: Block): Child[] {
  const facts = stage.isSchedule ? model.blocks[block.index] : undefined;
  const { iteration, op } = block.head;
  return [
    `b${block.index} `,
    op === "loop" && span("tag loop", "loop"),
    iteration !== undefined && span("tag copy", iterationName(iteration)),
    facts?.isCold && span("tag", "cold"),
    span(
      "comment",
      facts && facts.depth > 0 && `depth ${facts.depth} `,
      facts && facts.frequency > 0 && `×${rounded(facts.frequency)} `,
      block.successors.length > 0 && `→ ${block.successors.map(({ index }) => `b${index}`).join(" ")}`,
    ),
  ];
}
