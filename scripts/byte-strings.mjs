// An asc transform for the runtime. Its strings are ASCII and go to the system or to C, and every output carries them.
// So each literal holds its bytes and a NUL, two to a UTF-16 unit; `textOf` in assembly/runtime/support/text.ts gives their address.

import { Node, NodeKind, StringLiteralExpression, TemplateLiteralExpression } from "assemblyscript";
import { Transform } from "assemblyscript/transform";

/** @import { Parser } from "assemblyscript" */

/** The string in one of these names a file. */
const NAMING_KINDS = [NodeKind.Import, NodeKind.Export];

/** @param {string} text @returns {string} */
function packed(text) {
  return Buffer.from(`${text}\0\0`, "latin1").toString("utf16le");
}

/** asc has no visitor, but all that a node holds lies in its own fields. @param {unknown} value */
function packLiterals(value) {
  if (Array.isArray(value)) value.forEach(packLiterals);
  if (!(value instanceof Node) || NAMING_KINDS.includes(value.kind)) return;
  if (value instanceof TemplateLiteralExpression)
    throw new Error(`${value.range.source.normalizedPath}: the runtime has no templates`);
  if (value instanceof StringLiteralExpression) value.value = packed(value.value);
  else Object.values(value).forEach(packLiterals);
}

export class ByteStringTransform extends Transform {
  /** @param {Parser} parser */
  afterParse(parser) {
    for (const source of parser.sources) {
      if (!source.isLibrary) packLiterals(source.statements);
    }
  }
}
