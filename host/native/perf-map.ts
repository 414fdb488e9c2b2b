// Names code for `perf`, in the file where it looks for a JIT's symbols: tools/perf/Documentation/jit-interface.txt.

import { appendFileSync } from "node:fs";
import { pid } from "node:process";
import type { Address } from "./bridge.js";

export interface NamedCode {
  name: string;
  offset: number;
  size: number;
}

export function addToPerfMap(start: Address, functions: Iterable<NamedCode>): void {
  const line = ({ name, offset, size }: NamedCode): string =>
    `${(start + offset).toString(16)} ${size.toString(16)} ${name.replace(/\p{Cc}/gu, "?")}\n`;
  appendFileSync(`/tmp/perf-${pid}.map`, Array.from(functions, line).join(""));
}
