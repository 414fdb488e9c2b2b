// wit/gyre.wit as data, with offsets and strides as the canonical ABI lays values out. scripts/wit.mjs makes it.

/** A string names a primitive or a definition; `_` is no value. */
export type Type = string | Compound;

export type Compound =
  | { kind: "own" | "borrow"; of: string }
  | { kind: "list"; of: Type; stride: number }
  | { kind: "option"; of: Type; offset: number }
  | { kind: "result"; ok: Type; error: Type; offset: number }
  | { kind: "enum"; cases: string[] }
  | { kind: "record"; fields: { name: string; type: Type; offset: number }[] };

export interface Signature {
  /** Such as `[method]options.set-emit`. */
  abiName: string;
  resource?: string;
  /** Such as `setEmit`, or `constructor`. */
  name: string;
  /** A method's first is the resource. */
  parameters: Type[];
  result: Type;
}

export interface Interface {
  name: string;
  fullName: string;
  functions: Signature[];
}

export interface Description {
  types: Record<string, Compound>;
  interfaces: Interface[];
}

export const DESCRIPTION: Description;
