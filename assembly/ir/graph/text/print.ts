// Writes the text form that `words.ts` describes.

import { SymbolId, symbolIndex, symbolKind } from "../../../model/abi/symbol";
import { Heat } from "../../../model/profile/heat";
import { functionOf, pointOf } from "../frame-state";
import { Graph } from "../graph";
import { Node, SwitchTable } from "../node";
import { isMeasured, stepsOf } from "../odds";
import { BLOCK_HEAD, Detail, Likelihood, Op, operatorOf } from "../operator";
import { ALIAS_CLASS_SHIFT, isInteger, Signature, Type, unsignedBits } from "../type";
import { vectorOperationOf } from "../vector-operations";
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

export function printGraph(graph: Graph, withOrigins: bool = false): string {
  const frame = graph.frameBytes > 0 ? ` frame ${graph.frameBytes}` : "";
  const heat = graph.heat !== Heat.Unknown ? ` heat ${HEAT_WORDS[graph.heat]}` : "";
  const lines: string[] = [`graph ${printSignature(graph.signature)}${frame}${heat}\n`];
  for (let id = 0; id < graph.nodes.length; id++) {
    const node = graph.nodes[id];
    const indent = node.is(BLOCK_HEAD) || node.op === Op.End ? "" : "  ";
    const origin = withOrigins && node.origin !== 0 ? ` at ${node.origin}` : "";
    lines.push(`${indent}${printNode(node)}${origin}\n`);
  }
  return lines.join("");
}

export function printNode(node: Node): string {
  const name = operatorOf(node.op).name;
  const words: string[] = [`%${node.id} =`, node.type === Type.None ? name : `${name}.${TYPE_WORDS[node.type]}`];
  const details = printDetails(node);
  if (details.length > 0) words.push(`[${details}]`);
  for (let i = 0; i < node.inputCount; i++) words.push(`%${node.input(i).id}`);
  const control = node.control;
  if (control) words.push(`in %${control.id}`);
  const effect = node.effect;
  if (effect) words.push(`after %${effect.id}`);
  return words.join(" ");
}

export function printDetails(node: Node): string {
  switch (operatorOf(node.op).detail) {
    case Detail.Likelihood:
      if (isMeasured(node.likelihood)) return `odds ${stepsOf(node.likelihood)}`;
      return node.likelihood === Likelihood.Unknown ? "" : LIKELIHOOD_WORDS[node.likelihood];
    case Detail.Marking:
      return node.isMarkedLoop ? MARKING_WORDS[node.variant] : "";
    case Detail.Condition:
      return CONDITION_WORDS[node.condition];
    case Detail.Trap:
      return TRAP_WORDS[node.trap];
    case Detail.Access: {
      const aliasClass = node.aliasClass ? ` ${printAliasClass(node.aliasClass)}` : "";
      return `${ACCESS_WORDS[node.access]} ${node.immediate}${aliasClass}`;
    }
    case Detail.Field: {
      const flag = (node.variant as i32) >> ALIAS_CLASS_SHIFT;
      const flags = flag !== 0 ? ` ${FIELD_FLAG_WORDS[flag]}` : "";
      return `${ACCESS_WORDS[node.access]} ${node.fieldOffset} family ${node.family}${flags}`;
    }
    case Detail.Bounds:
      return `${node.variant} ${node.immediate}`;
    case Detail.Number:
      if (node.isConstant && !isInteger(node.type)) return `0x${unsignedBits(node.type, node.immediate).toString(16)}`;
      return node.immediate.toString();
    case Detail.Frame:
      return `function ${functionOf(node)} point ${pointOf(node)}`;
    case Detail.Symbol:
      return printSymbol(node.symbol);
    case Detail.Signature:
      return printSignature(node.signature);
    case Detail.Callee:
      return `${printSymbol(node.symbol)} ${printSignature(node.signature)}`;
    case Detail.Vector: {
      const operation = vectorOperationOf(node);
      return operation.hasLane ? `${operation.fullName} ${node.variant}` : operation.fullName;
    }
    case Detail.Table:
      return printTable(node.table);
    default:
      return "";
  }
}

function printAliasClass(aliasClass: i32): string {
  return aliasClass < ALIAS_CLASS_WORDS.length ? ALIAS_CLASS_WORDS[aliasClass] : aliasClass.toString();
}

export function printSymbol(symbol: SymbolId): string {
  return `${SYMBOL_WORDS[symbolKind(symbol)]} ${symbolIndex(symbol)}`;
}

function printSignature(signature: Signature): string {
  return `(${printTypes(signature.parameters)}) -> (${printTypes(signature.results)})`;
}

function printTypes(types: StaticArray<Type>): string {
  const words: string[] = [];
  for (let i = 0; i < types.length; i++) words.push(TYPE_WORDS[types[i]]);
  return words.join(" ");
}

function printTable(table: SwitchTable): string {
  const words: string[] = [];
  for (let i = 0; i < table.targets.length; i++) words.push(table.targets[i].toString());
  words.push(`default ${table.defaultTarget}`);
  const weights = table.weights;
  if (weights) words.push("weights");
  for (let i = 0; weights !== null && i < weights.length; i++) words.push((weights[i] as i64).toString());
  return words.join(" ");
}
