// Describes a function's source: where each wasm instruction starts, or each node of a tree. The host has the words for
// wasm's instructions already, in its text parser.

import { ModuleCompiler } from "../../driver/module-compiler";
import { UnitCompiler } from "../../driver/units/unit-compiler";
import { rowOf, TreeNode } from "../../frontend/trees/tree";
import { nameOfType } from "../../frontend/trees/types";
import { Body, Unit } from "../../frontend/trees/unit";
import { validateTree } from "../../frontend/trees/validator";
import { Module } from "../../frontend/wasm/module/module";
import { scanOpcode, skipImmediates, skipLocals } from "../../frontend/wasm/scan/instruction-scan";
import { Type } from "../../ir/graph/type";
import { Kind, NODE_BYTES } from "../../model/trees/format";
import { USES_A, USES_B } from "../../model/trees/kinds";
import { resetArena } from "../../support/arena";
import { ByteReader } from "../../support/byte-reader";
import { takeFailure } from "../../support/failure";
import { Json } from "./json";

export function describeSource(compiler: ModuleCompiler, functionIndex: i32): ArrayBuffer {
  const json = new Json().open("{");
  const bodyIndex = functionIndex - compiler.module.importedFunctionCount;
  const shell = compiler instanceof UnitCompiler ? (compiler as UnitCompiler).shell : null;
  const declaration = shell ? shell.declarationAt(functionIndex) : null;
  if (declaration !== null && declaration.body !== null) describeTree(json, shell!.unit, declaration.body!);
  else if (bodyIndex < 0) json.key("kind").text("import");
  else describeBody(json, compiler.module, bodyIndex);
  return json.close("}").finish();
}

/** The body need not be valid. */
function describeBody(json: Json, module: Module, bodyIndex: i32): void {
  const start = module.bodies.starts[bodyIndex];
  const size = module.bodies.sizes[bodyIndex];
  const fileOffset = module.codeFileOffset + ((start - module.codeStart) as i32);
  json.key("kind").text("wasm").key("fileOffset").integer(fileOffset).key("bytes").hexadecimal(start, size);
  json.key("starts").open("[");
  const reader = new ByteReader().open(start, size, 0);
  for (skipLocals(reader); !reader.atEnd; skipImmediates(reader, scanOpcode(reader))) json.integer(reader.offset);
  takeFailure();
  json.close("]");
}

function describeTree(json: Json, unit: Unit, body: Body): void {
  resetArena();
  const nodes = validateTree(unit, body)!.nodes;
  const depths = new StaticArray<i32>(nodes.length);
  json.key("kind").text("tree").key("lines").open("[");
  for (let i = 0; i < nodes.length; i++) {
    if (i > 0) depths[i] = depths[nodes[i].parent!.index] + 1;
    json.open("{").key("origin").integer(i).key("depth").integer(depths[i]);
    json.key("fileOffset").integer(body.fileOffset + i * NODE_BYTES);
    json.key("text").text(printTreeNode(unit, nodes[i])).close("}");
  }
  json.close("]");
}

function printTreeNode(unit: Unit, node: TreeNode): string {
  const row = rowOf(node.kind)!;
  const name = node.type === Type.None ? row.name : `${row.name}.${nameOfType(node.type)}`;
  if (node.kind === Kind.Constant) return `${name} ${printConstant(node)}`;
  const namesFunction =
    node.kind === Kind.Call || node.kind === Kind.Function || node.kind === Kind.Closure || node.kind === Kind.Record;
  const a = namesFunction ? unit.functions[node.a].name : node.a.toString();
  return name + (row.fields & USES_A ? ` ${a}` : "") + (row.fields & USES_B ? ` ${node.b}` : "");
}

function printConstant(node: TreeNode): string {
  const bits = ((node.b as i64) << 32) | (node.a as i64);
  if (node.type === Type.F32) return (reinterpret<f32>(node.a) as f64).toString();
  if (node.type === Type.F64) return reinterpret<f64>(bits).toString();
  return (node.type === Type.I32 ? (node.a as i32 as i64) : bits).toString();
}
