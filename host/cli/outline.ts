// What `gyre inspect` prints. assembly/inspect/outline/ finds it out.

import { printable } from "../support/text/printable.js";

interface Item {
  /** Only a core module's import has one. */
  module?: string;
  name: string;
  kind: string;
  /** Only in a core module. */
  type?: string;
}

export interface Outline {
  kind: "module" | "component" | "unit";
  bytes: number;
  /** False if Gyre cannot read some feature of it. Then only the sections and one obstacle are known. */
  isDecoded: boolean;
  imports: Item[];
  exports: Item[];
  features: string[];
  sections: { name: string; isCustom: boolean; bytes: number }[];
  functionCount: number;
  /** `module` counts a component's modules in the file's order. */
  largestFunctions: { module: number; index: number; name: string; bytes: number }[];
  isBuildable: boolean;
  obstacles: string[];
  wit?: string | undefined;
}

/** Their interfaces are the same in every component, and take a thousand lines. */
const WASI_PACKAGE = /^package wasi:[^\n]*\{\n.*?^\}\n/gms;

/** JSON's own escapes leave some characters that can drive a terminal. */
export function outlineAsJson(outline: Outline): string {
  return JSON.stringify(outline, null, 2).replace(/[^\n -~]/g, (letter) =>
    printable(letter) === letter ? letter : `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function outlineAsText(outline: Outline): string {
  const { kind, bytes, isDecoded, functionCount, features, sections, largestFunctions, obstacles } = outline;
  const functionRows = largestFunctions.map(({ module, index, name, bytes }) => [
    grouped(bytes),
    kind === "component" ? `${index} of module ${module}` : `${index}`,
    name,
  ]);
  const sectionRows = [...sections]
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ name, isCustom, bytes }) => [grouped(bytes), isCustom ? `custom "${name}"` : name]);
  const functions = isDecoded ? `, with ${grouped(functionCount)} function${functionCount === 1 ? "" : "s"}` : "";
  const parts = [
    `A ${kind === "unit" ? "unit of trees" : kind} of ${grouped(bytes)} bytes${functions}.`,
    ...describeInterface(outline),
    isDecoded && kind !== "unit" ? `Features: ${features.join(", ") || "none beyond WebAssembly 1.0"}` : "",
    table("Sections, in bytes", sectionRows, true),
    table("Largest functions, in bytes, with their indices", functionRows, true),
    obstacles.length === 0
      ? "gyre build can make it an executable."
      : table(
          "gyre build cannot make it an executable",
          obstacles.map((message) => [`- ${message}`]),
        ),
  ];
  return parts.filter((part) => part !== "").join("\n\n");
}

function describeInterface({ wit, imports, exports }: Outline): string[] {
  if (wit !== undefined)
    return [
      wit
        .replace(WASI_PACKAGE, "")
        .replace(/\n{3,}/g, "\n\n")
        .trim()
        .split("\n")
        .map(printable)
        .join("\n"),
    ];
  const rowOf = ({ module, name, kind, type = "" }: Item): string[] => [
    kind,
    module === undefined ? `"${name}"` : `"${module}" "${name}"`,
    type,
  ];
  return [table("Imports", imports.map(rowOf)), table("Exports", exports.map(rowOf))];
}

function grouped(count: number): string {
  return `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A longer cell does not widen its column. */
const WIDEST_COLUMN = 60;

/** Empty if there are no rows. */
function table(title: string, rows: string[][], startsWithNumber = false): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, i) =>
    cells.reduce((width, row) => Math.min(Math.max(width, row[i]?.length ?? 0), WIDEST_COLUMN), 0),
  );
  const pad = (cell: string, i: number): string =>
    cell[i === 0 && startsWithNumber ? "padStart" : "padEnd"](widths[i] ?? 0);
  return rows.length === 0
    ? ""
    : [`${title}:`, ...cells.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd())].join("\n");
}
