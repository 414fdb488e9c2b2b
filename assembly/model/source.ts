// What a debugger is told of a program's source. No text here holds a control character.

import { NO_TEXT, Utf8Text } from "../support/utf8-text";

/** What a producer has compiled at once. */
export class SourceUnit {
  constructor(
    readonly path: Utf8Text,
    /** Absolute, or empty. */
    readonly directory: Utf8Text,
    /** As DWARF numbers them. */
    readonly language: u32,
  ) {}
}

/** Or a type that has functions. */
export class Namespace {
  constructor(
    readonly name: Utf8Text,
    readonly outer: Namespace | null,
  ) {}
}

/** A function of the source, of which the code may have any number of copies. */
export class Routine {
  /** Only if it is mangled. */
  linkageName: Utf8Text = NO_TEXT;
  namespace: Namespace | null = null;
  file: Utf8Text = NO_TEXT;
  line: u32 = 0;

  constructor(public name: Utf8Text) {}
}

export const POINTER_ENCODING: u32 = 0;

export class ScalarType {
  constructor(
    readonly name: Utf8Text,
    /** As DWARF numbers them, or `POINTER_ENCODING`. */
    readonly encoding: u32,
    readonly bytes: u32,
  ) {}
}

export class SourceVariable {
  /** Null if its value cannot be shown. It still hides others of its name. */
  type: ScalarType | null = null;
  /** From its function's frame base. */
  offset: i32 = 0;

  constructor(
    readonly name: Utf8Text,
    readonly isParameter: bool,
  ) {}
}
