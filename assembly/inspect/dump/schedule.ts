// Writes a schedule for people: the blocks in their order, each with its nodes in theirs.

import { Schedule } from "../../backend/schedule/schedule";
import { Block } from "../../ir/flow/block";
import { Node } from "../../ir/graph/node";
import { printNode } from "../../ir/graph/text/print";
import { Slice } from "../../support/vector";

export function printSchedule(schedule: Schedule): string {
  const lines: string[] = [];
  const nodes = schedule.graph.nodes;
  for (let id = 0; id < nodes.length; id++) if (nodes[id].isConstant) lines.push(`${printNode(nodes[id])}\n`);
  for (let i = 0; i < schedule.blocks.length; i++) {
    const block = schedule.blocks[i];
    lines.push(`${printBlockHeading(block)}\n  ${printNode(block.head)}\n`);
    lines.push(printList(schedule, block.lastPhi) + printList(schedule, block.lastNode));
    const end = block.end;
    if (end) lines.push(`  ${printNode(end)}\n`);
  }
  return lines.join("");
}

export function printBlockHeading(block: Block): string {
  const facts: string[] = [`depth ${block.loop.depth}`];
  if (block.frequency > 0) facts.push(`frequency ${printFrequency(block.frequency)}`);
  if (block.isLoopHeader) facts.push("header");
  if (block.isCold) facts.push("cold");
  if (block.predecessors.length > 0) facts.push(`from ${printBlocks(block.predecessors)}`);
  if (block.successors.length > 0) facts.push(`to ${printBlocks(block.successors)}`);
  return `b${block.index}: ${facts.join(", ")}`;
}

function printFrequency(frequency: f32): string {
  return (Math.round((frequency as f64) * 1000) / 1000).toString();
}

function printBlocks(blocks: Slice<Block>): string {
  const names: string[] = [];
  for (let i = 0; i < blocks.length; i++) names.push(`b${blocks[i].index}`);
  return names.join(" ");
}

function printList(schedule: Schedule, last: Node | null): string {
  const lines: string[] = [];
  for (let node = last; node !== null; node = schedule.previous[node!.id]) lines.push(`  ${printNode(node)}\n`);
  return lines.reverse().join("");
}
