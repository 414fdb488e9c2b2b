// The values of the library's options, by the `Kind` that the table of flags gives each.

import type { Source } from "./source.js";

/** A file's bytes or text, a symbolic link, or a directory, which needs an entry of its own only if it is empty. */
export type EmbeddedEntry = Uint8Array | string | { link: string } | { directory: true };

export interface OptionValues {
  Switch: boolean;
  Consent: boolean;
  Text: string;
  Names: readonly string[];
  Emit: "exe" | "obj" | "so" | "asm";
  Level: number;
  Time: number;
  Size: number;
  ImportMode: "error" | "trap";
  Directories: readonly {
    /** A relative path is resolved at launch. */
    host: string;
    /** The guest's name for it; by default the same path. */
    guest?: string;
    readOnly?: boolean;
  }[];
  Embedded: readonly {
    /** The guest's name for the directory. */
    guest: string;
    /** By relative path, such as `lib/a.py`. */
    files: Readonly<Record<string, EmbeddedEntry>>;
  }[];
  /** A variable whose value is null is read at launch. */
  Variables: Readonly<Record<string, string | null>>;
  /** Each is `ADDRESS[/BITS][:PORT]`. */
  Networks: readonly string[];
  /** Pairs keep their order whatever the names. */
  Modules: Readonly<Record<string, Source>> | Iterable<readonly [name: string, source: Source]>;
  /** The file's content. */
  File: Uint8Array;
  Entry: {
    name: string;
    /** Numbers, as the text format spells them. */
    args?: readonly string[];
  };
  OsrEntries: readonly {
    name: string;
    function: string | number;
    /** Counts the function's loops from 0. */
    loop: number;
  }[];
}
