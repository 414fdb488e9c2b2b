// Values on the native stack, in cells of 8 bytes.

import type { Bridge } from "../native/bridge.js";
import type { Results, Type, ValueType } from "../tree/types.js";

export type Value = number | bigint;
export type ValueOf<T extends Type> = T extends "i64" | "ref" ? bigint : T extends "none" ? undefined : number;
export type ValuesOf<Types extends readonly ValueType[]> = { -readonly [Index in keyof Types]: ValueOf<Types[Index]> };

export type ResultOf<T extends Results> = T extends Type
  ? ValueOf<T>
  : T extends readonly ValueType[]
    ? ValuesOf<T>
    : never;
export type Outcome = Value | undefined | readonly Value[];

export const CELL_BYTES = 8;

/** An exception of a tree's. JavaScript throws one for trees to catch. */
export class Thrown {
  constructor(readonly value: bigint) {}
}

export function readCell(bridge: Bridge, offset: number, type: Type): Value | undefined {
  switch (type) {
    case "i32":
      return bridge.i32[offset >> 2];
    case "f64":
      return bridge.f64[offset >> 3];
    case "address":
      return bridge.wordAt(offset);
    case "i64":
    case "ref":
      return bridge.i64[offset >> 3];
    case "f32":
      return bridge.f32[offset >> 2];
    case "none":
      return undefined;
  }
}

/** An i64 or an address may be a number or a bigint. */
export function writeCell(bridge: Bridge, offset: number, type: Type, value: unknown): void {
  if (type === "i32") bridge.i32[offset >> 2] = value as number;
  else if (type === "f64") bridge.f64[offset >> 3] = value as number;
  else if (type === "f32") bridge.f32[offset >> 2] = value as number;
  else if (typeof value === "bigint") bridge.i64[offset >> 3] = value;
  else if (type !== "none") bridge.setWord(offset, value as number);
}

export function readResults(bridge: Bridge, offset: number, results: Results): Outcome {
  if (typeof results === "string") return readCell(bridge, offset, results);
  return results.map((type, i) => readCell(bridge, offset + i * CELL_BYTES, type) as Value);
}

export function writeResults(bridge: Bridge, offset: number, results: Results, outcome: unknown): void {
  if (typeof results === "string") writeCell(bridge, offset, results, outcome);
  else
    for (const [i, type] of results.entries())
      writeCell(bridge, offset + i * CELL_BYTES, type, (outcome as Value[])[i]);
}
