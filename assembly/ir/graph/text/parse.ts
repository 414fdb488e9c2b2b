// Reads the text form that `words.ts` describes. Whether the graph makes sense is for the verifier to say.

import { SymbolId, SymbolKind, symbolFor, symbolIndex } from "../../../model/abi/symbol";
import { Heat } from "../../../model/profile/heat";
import { allocate } from "../../../support/arena";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { Slice } from "../../../support/vector";
import { packFrame } from "../frame-state";
import { Graph } from "../graph";
import { Node, SwitchTable } from "../node";
import { likelihoodOfSteps } from "../odds";
import { Detail, Op, operatorOf } from "../operator";
import { ALIAS_CLASS_COUNT, ALIAS_CLASS_SHIFT, isFloat, normalize, Signature, Type } from "../type";
import { VectorOp, vectorOperation } from "../vector-operations";
import { Line } from "./line";
import {
  ACCESS_WORDS,
  ALIAS_CLASS_WORDS,
  CONDITION_WORDS,
  FIELD_FLAG_WORDS,
  HEAT_WORDS,
  LIKELIHOOD_WORDS,
  MARKING_WORDS,
  SYMBOL_WORDS,
  TRAP_WORDS,
  TYPE_WORDS,
} from "./words";

/** A node whose edges are still names, since they may lead to later lines. */
class Draft {
  readonly inputs: string[] = [];

  constructor(readonly line: Line) {}
}

/** The parser keeps the signatures of its graphs alive. */
export class GraphParser {
  private readonly signatures: Signature[] = [];
  private readonly operators: Map<string, Op> = new Map<string, Op>();
  private readonly named: Map<string, Node> = new Map<string, Node>();

  constructor() {
    for (let op = 0; op < Op.Count; op++) this.operators.set(operatorOf(op as Op).name, op as Op);
  }

  /** Null after a failure. */
  parse(text: string): Graph | null {
    const lines = splitLines(text);
    if (lines.length === 0) {
      fail(FailureKind.Malformed, "the text holds no graph");
      return null;
    }
    this.named.clear();
    const graph = this.readHeader(lines[0], lines.length - 1);
    const drafts: Draft[] = [];
    for (let i = 1; i < lines.length && !hasFailed(); i++) drafts.push(this.readNode(graph, lines[i]));
    for (let id = 0; id < drafts.length && !hasFailed(); id++) this.readEdges(graph.nodes[id], drafts[id]);
    return hasFailed() ? null : graph;
  }

  private readHeader(line: Line, nodeCount: i32): Graph {
    line.expect("graph");
    const graph = Graph.create(this.readSignature(line), nodeCount);
    if (line.accept("frame")) graph.frameBytes = line.natural();
    if (line.accept("heat")) graph.heat = line.oneOf(HEAT_WORDS, "a heat") as Heat;
    line.expectEnd();
    return graph;
  }

  /** Reads the line up to the end of its inputs. */
  private readNode(graph: Graph, line: Line): Draft {
    const draft = new Draft(line);
    const name = line.name();
    if (this.named.has(name)) line.reject(`${name} is defined twice`);
    line.expect("=");
    const word = line.next();
    const dot = word.indexOf(".");
    const operator = dot < 0 ? word : word.substring(0, dot);
    const type = (dot < 0 ? Type.None : TYPE_WORDS.indexOf(word.substring(dot + 1))) as Type;
    if (!this.operators.has(operator) || type < Type.None) {
      line.reject(`unknown operator "${word}"`);
      return draft;
    }
    // The details come before the inputs, whose number a node needs when it is made.
    const details = Node.create(this.operators.get(operator), type, 0);
    this.readDetails(details, line);
    while (line.atName) draft.inputs.push(line.next());
    const node = graph.add(details.op, type, draft.inputs.length);
    node.variant = details.variant;
    node.immediate = details.immediate;
    this.named.set(name, node);
    return draft;
  }

  private readDetails(node: Node, line: Line): void {
    const detail = operatorOf(node.op).detail;
    const isOptional = detail === Detail.Likelihood || detail === Detail.Marking;
    if (detail === Detail.None || (isOptional && line.peek() !== "[")) return;
    line.expect("[");
    switch (detail) {
      case Detail.Likelihood:
        if (line.accept("odds")) node.variant = likelihoodOfSteps(line.integer()) as u8;
        else node.variant = line.oneOf(LIKELIHOOD_WORDS, "a likelihood") as u8;
        break;
      case Detail.Marking:
        node.variant = line.oneOf(MARKING_WORDS, "a marking") as u8;
        break;
      case Detail.Condition:
        node.variant = line.oneOf(CONDITION_WORDS, "a condition") as u8;
        break;
      case Detail.Trap:
        node.variant = line.oneOf(TRAP_WORDS, "a trap") as u8;
        break;
      case Detail.Access:
        node.variant = line.oneOf(ACCESS_WORDS, "an access") as u8;
        node.immediate = line.integer();
        if (line.peek() !== "]") node.variant |= (readAliasClass(line) << ALIAS_CLASS_SHIFT) as u8;
        break;
      case Detail.Field:
        node.variant = line.oneOf(ACCESS_WORDS, "an access") as u8;
        node.immediate = line.natural();
        line.expect("family");
        node.immediate |= (line.natural() as i64) << 32;
        if (line.peek() !== "]") node.variant |= (line.oneOf(FIELD_FLAG_WORDS, "a flag") << ALIAS_CLASS_SHIFT) as u8;
        break;
      case Detail.Bounds:
        node.variant = line.integer() as u8;
        node.immediate = line.integer();
        break;
      case Detail.Number:
        node.immediate = line.integer();
        if (node.isConstant && isFloat(node.type)) node.immediate = normalize(node.type, node.immediate);
        break;
      case Detail.Frame: {
        line.expect("function");
        const functionIndex = line.natural();
        line.expect("point");
        node.immediate = packFrame(functionIndex, line.integer() as u32);
        break;
      }
      case Detail.Symbol:
        node.immediate = readSymbol(line);
        break;
      case Detail.Vector:
        node.immediate = readVectorOperation(line);
        if (line.peek() !== "]") node.variant = line.natural(u8.MAX_VALUE) as u8;
        break;
      case Detail.Table:
        node.table = readTable(line);
        break;
      default: {
        const symbol = detail === Detail.Callee ? readSymbol(line) : 0;
        node.setCallee(this.readSignature(line), symbol);
      }
    }
    line.expect("]");
  }

  private readEdges(node: Node, draft: Draft): void {
    const line = draft.line;
    for (let i = 0; i < node.inputCount; i++) {
      const input = this.find(draft.inputs[i], line);
      if (input) node.setInput(i, input);
    }
    if (line.accept("in")) node.control = this.find(line.name(), line);
    if (line.accept("after")) node.effect = this.find(line.name(), line);
    if (line.accept("at")) node.origin = line.natural();
    line.expectEnd();
  }

  private find(name: string, line: Line): Node | null {
    if (this.named.has(name)) return this.named.get(name);
    line.reject(`${name} is not defined`);
    return null;
  }

  private readSignature(line: Line): Signature {
    const parameters = readTypes(line);
    line.expect("->");
    const signature = new Signature(parameters, readTypes(line));
    this.signatures.push(signature);
    return signature;
  }
}

/** The lines that are not blank. */
function splitLines(text: string): Line[] {
  const texts = text.split("\n");
  const lines: Line[] = [];
  for (let i = 0; i < texts.length; i++) {
    const line = new Line(texts[i], i + 1);
    if (!line.atEnd) lines.push(line);
  }
  return lines;
}

function readAliasClass(line: Line): i32 {
  const isNumber = !Number.isNaN(parseInt(line.peek(), 10));
  return isNumber ? line.natural(ALIAS_CLASS_COUNT - 1) : line.oneOf(ALIAS_CLASS_WORDS, "an alias class");
}

function readTypes(line: Line): StaticArray<Type> {
  const types: Type[] = [];
  line.expect("(");
  while (!line.accept(")") && !hasFailed()) types.push(line.oneOf(TYPE_WORDS, "a type") as Type);
  return StaticArray.fromArray<Type>(types);
}

function readSymbol(line: Line): SymbolId {
  const kind = line.oneOf(SYMBOL_WORDS, "a kind of symbol") as SymbolKind;
  return symbolFor(kind, line.natural(symbolIndex(u32.MAX_VALUE)));
}

function readVectorOperation(line: Line): i32 {
  const name = line.next();
  for (let number = 0; number < VectorOp.Limit; number++) {
    const operation = vectorOperation(number);
    if (operation !== null && operation.fullName === name) return number;
  }
  line.reject(`unknown vector operation "${name}"`);
  return 0;
}

function readTable(line: Line): SwitchTable {
  const targets: i32[] = [];
  while (!line.accept("default") && !hasFailed()) targets.push(line.natural());
  const table = allocate<SwitchTable>();
  table.defaultTarget = line.natural();
  table.targets = Slice.create<i32>(targets.length);
  let highest = table.defaultTarget;
  for (let i = 0; i < targets.length; i++) {
    table.targets[i] = targets[i];
    highest = max(highest, targets[i]);
  }
  table.successorCount = highest + 1;
  if (!line.accept("weights")) return table;
  const weights = Slice.create<f32>(targets.length + 1);
  for (let i = 0; i < weights.length; i++) weights[i] = max<i64>(line.integer(), 0) as f32;
  table.weights = weights;
  return table;
}
