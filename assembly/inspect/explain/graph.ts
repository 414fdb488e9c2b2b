// Describes a graph and its schedule. Nodes go by their keys, and a block by the key of its head.

import { Schedule } from "../../backend/schedule/schedule";
import { Module } from "../../frontend/wasm/module/module";
import { Block } from "../../ir/flow/block";
import { Graph } from "../../ir/graph/graph";
import { Node } from "../../ir/graph/node";
import { BLOCK_HEAD, Detail, Op, operatorOf } from "../../ir/graph/operator";
import { printDetails } from "../../ir/graph/text/print";
import { TYPE_WORDS } from "../../ir/graph/text/words";
import { Type } from "../../ir/graph/type";
import { Identities, NO_KEY } from "./identities";
import { Json } from "./json";
import { nameOfSymbol } from "./symbols";

export class GraphDescriber {
  constructor(
    private readonly json: Json,
    private readonly identities: Identities,
    private readonly module: Module,
  ) {}

  describeGraph(graph: Graph): void {
    this.json.key("nodes").open("[");
    for (let id = 0; id < graph.nodes.length; id++) {
      const node = graph.nodes[id];
      if (node.op !== Op.Identity) this.describeNode(node, node.is(BLOCK_HEAD) ? node : node.control);
    }
    this.json.close("]");
  }

  /** Lists the nodes in their order and with their final blocks. */
  describeSchedule(schedule: Schedule): void {
    const json = this.json;
    const nodes = schedule.graph.nodes;
    const blocks = schedule.blocks;
    json.key("nodes").open("[");
    for (let i = 0; i < blocks.length; i++) {
      const block = blocks[i];
      this.describeNode(block.head, block.head);
      this.describeList(schedule, block, block.lastPhi);
      this.describeList(schedule, block, block.lastNode);
      if (block.end) this.describeNode(block.end!, block.head);
    }
    for (let id = 0; id < nodes.length; id++) if (nodes[id].isConstant) this.describeNode(nodes[id], null);
    json.close("]").key("blocks").open("[");
    for (let i = 0; i < blocks.length; i++) {
      json.open("{").key("head").integer(this.identities.keyOf(blocks[i].head));
      json.key("depth").integer(blocks[i].loop.depth).key("frequency").real(blocks[i].frequency);
      json.key("isCold").flag(blocks[i].isCold).close("}");
    }
    json.close("]");
  }

  private describeList(schedule: Schedule, block: Block, last: Node | null): void {
    const list: Node[] = [];
    for (let node = last; node !== null; node = schedule.previous[node!.id]) list.push(node);
    for (let i = list.length - 1; i >= 0; i--) this.describeNode(list[i], block.head);
  }

  private describeNode(node: Node, head: Node | null): void {
    const json = this.json;
    const identities = this.identities;
    const identity = identities.of(node);
    const details = printDetails(node);
    json.open("{").key("key").integer(identity.key).key("op").text(operatorOf(node.op).name);
    json.key("origin").integer(identity.origin);
    if (node.type !== Type.None) json.key("type").text(TYPE_WORDS[node.type]);
    if (details !== "") json.key("details").text(details);
    const detail = operatorOf(node.op).detail;
    const name = detail === Detail.Callee || detail === Detail.Symbol ? nameOfSymbol(this.module, node.symbol) : "";
    if (name !== "") json.key("name").text(name);
    if (head) json.key("block").integer(identities.keyOf(head));
    if (node.effect) json.key("effect").integer(identities.keyOf(node.effect!));
    if (identity.original !== NO_KEY) json.key("original").integer(identity.original);
    if (identity.iteration !== 0) json.key("iteration").integer(identity.iteration);
    json.key("inputs").open("[");
    for (let i = 0; i < node.inputCount; i++) json.integer(identities.keyOf(node.input(i)));
    json.close("]").close("}");
  }
}
