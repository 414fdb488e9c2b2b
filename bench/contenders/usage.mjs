// What this Node process has used so far.

import { readFileSync } from "node:fs";

/** @returns {number} */
export function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** getrusage's peak would include the parent's, from before the exec. @returns {import("./contender.mjs").Usage} */
export function usage() {
  const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1];
  return { seconds: cpuSeconds(), peakBytes: Number(kilobytes) * 1024 };
}
