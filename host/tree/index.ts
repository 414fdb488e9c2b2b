// What `import "gyre/tree"` gives on every platform: the builder of trees.

export { Body, type Jump } from "./body.js";
export { type CallOptions, Declaration, type Locals } from "./declaration.js";
export type { AccessOptions } from "./expressions.js";
export { Label, Local, Node, type Operand } from "./node.js";
export type { BodyOptions } from "./records.js";
export type { Hint, Statement } from "./statements.js";
export * as t from "./t.js";
export type { Results, Type, ValueType } from "./types.js";
export { Unit } from "./unit.js";
