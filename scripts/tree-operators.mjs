// Writes libgyre's functions for the kinds of node that compute, and their declarations, from the table of kinds.

import { importFiles } from "./files.mjs";
import { buildSharedSources } from "./host.mjs";

/** @typedef {{ name: string, parameters: string[], node: string }} Operator */

/** Each parameter's type in C, where it is not a node. @type {Record<string, string>} */
const C_TYPES = { type: "gyre_t_type", reason: "uint32_t" };

/** @returns {Promise<Operator[]>} */
async function listOperators() {
  const shared = await buildSharedSources();
  const { Kind } = /** @type {typeof import("../host/model/trees/format.js")} */ (
    await importFiles(shared, "model/trees/format.js")
  );
  const { allKinds } = /** @type {typeof import("../host/model/trees/kinds.js")} */ (
    await importFiles(shared, "model/trees/kinds.js")
  );
  return allKinds().flatMap(({ kind, name, typing, fields }) => {
    if (kind < Kind.Add) return [];
    const [children, result] = typing.split(":");
    const operands = children.length === 2 ? ["left", "right", ...(fields ? ["reason"] : [])] : ["value"];
    const type = children[0] === "=" ? `typeOf(${operands[0]})` : result === "i" ? "TypeCode.I32" : "type";
    const node = `${children.length === 2 ? "binary" : "unary"}(${[kind, type, ...operands].join(", ")})`;
    return [{ name: `t_${name}`, parameters: type === "type" ? [type, ...operands] : operands, node }];
  });
}

/** @returns {Promise<string>} In the runtime's dialect. */
export async function operatorFunctions() {
  const functions = (await listOperators()).map(({ name, parameters, node }) => {
    const list = parameters.map((parameter) => `${parameter}: ${parameter in C_TYPES ? "u64" : "Node | null"}`);
    return `export function ${name}(${list.join(", ")}): Node | null {\n  return ${node};\n}\n`;
  });
  return `// Generated from assembly/model/trees/kinds.ts.
import { TypeCode } from "../../assembly/model/trees/format";
import { binary, typeOf, unary } from "../../assembly/runtime/jit/c/makers";
import { Node } from "../../assembly/runtime/jit/c/tree";
${functions.join("")}`;
}

/** @returns {Promise<string>} In C. */
export async function operatorDeclarations() {
  const lines = (await listOperators()).map(({ name, parameters }) => {
    const list = parameters.map((parameter) =>
      parameter in C_TYPES ? `${C_TYPES[parameter]} ${parameter}` : `gyre_node *${parameter}`,
    );
    return `gyre_node *gyre_${name}(${list.join(", ")});`;
  });
  return lines.join("\n");
}
