// How the views write nodes and quantities.

import type { Key, NodeRecord } from "../../host/explain/record.js";

export function valueName(key: Key): string {
  return key < 0 ? `t${-key}` : `%${key}`;
}

export function operatorName(node: NodeRecord): string {
  return node.type ? `${node.op}.${node.type}` : node.op;
}

export function constantText({ type, details = "" }: NodeRecord): string {
  // Large numbers are mostly addresses and masks.
  if (type !== "f32" && type !== "f64") return /^\d{6}/.test(details) ? `0x${BigInt(details).toString(16)}` : details;
  const bytes = new DataView(new ArrayBuffer(8));
  bytes.setBigUint64(0, BigInt(details));
  const value = type === "f32" ? Number(bytes.getFloat32(4).toPrecision(8)) : bytes.getFloat64(0);
  if (Number.isNaN(value)) return `nan:${details}`;
  return Object.is(value, -0) ? "-0.0" : `${value}`.replace(/^-?\d+$/, "$&.0");
}

export function iterationName(iteration: number): string {
  return iteration < 0 ? "peeled" : "unrolled";
}

export function grouped(amount: number): string {
  return amount.toLocaleString("en");
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1 ? `${Math.round(milliseconds * 1000)} µs` : `${Number(milliseconds.toPrecision(3))} ms`;
}

export function rounded(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
