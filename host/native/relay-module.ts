// The module that imports one function and exports it again. Under Gyre it makes a reference of a JavaScript function,
// and under the engine it tests a function's type.

import type { Signature } from "./c-interface.js";

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const Section = { type: 1, import: 2, export: 7 } as const;
const FUNCTION_TYPE = 0x60;

/** All its names are empty. */
export function relayModule({ parameters, results }: Signature): Uint8Array<ArrayBuffer> {
  return Uint8Array.from([
    ...HEADER,
    Section.type,
    ...counted([1, FUNCTION_TYPE, ...counted([...parameters]), ...counted([...results])]),
    Section.import,
    ...counted([1, 0, 0, 0, 0]),
    Section.export,
    ...counted([1, 0, 0, 0]),
  ]);
}

/** Two bytes hold the length of any signature. */
function counted(bytes: number[]): number[] {
  return [0x80 | (bytes.length & 0x7f), bytes.length >> 7, ...bytes];
}
