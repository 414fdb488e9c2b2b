// wit/gyre.wit as data. The build writes the module.

/** A string names a primitive or a definition; `_` is no value. */
export type Type =
  | string
  | { kind: "list" | "option" | "borrow"; of: Type }
  | { kind: "result"; ok: Type; error: Type }
  | { kind: "enum"; cases: string[] }
  | { kind: "record"; fields: [name: string, type: Type][] };

export interface Signature {
  name: string;
  parameters: Type[];
  result: Type;
}

export interface Resource {
  name: string;
  /** With the one named `constructor`. */
  methods: Signature[];
}

export interface Description {
  types: Record<string, Type>;
  interfaces: { name: string; fullName: string; resources: Resource[]; functions: Signature[] }[];
}

export const DESCRIPTION: Description;
