// A few of the checker's `Contents`, by number.

import { Contents } from "../../../assembly/backend/regalloc/contents";

const all: Contents[] = [];

export function reset(count: i32, wordCount: i32): void {
  all.length = 0;
  for (let i = 0; i < count; i++) all.push(Contents.create(wordCount));
}

export function get(which: i32, cell: i32): i32 {
  return all[which].get(cell);
}

export function set(which: i32, cell: i32, value: i32): void {
  all[which].set(cell, value);
}

export function copy(which: i32, source: i32): void {
  all[which].copyFrom(all[source]);
}

export function intersect(which: i32, other: i32): bool {
  return all[which].intersect(all[other]);
}
