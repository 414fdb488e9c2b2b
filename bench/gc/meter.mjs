// Runs a native executable under meter.c, which also sees its peak memory and times it to the microsecond.

import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";

/**
 * @param {string} path @param {import("../contenders/contender.mjs").Job} job
 * @returns {{ status: number, seconds: number, wallSeconds: number, peakBytes: number }}
 */
export function runMetered(path, { stdin, stdout, stderr, scratch }) {
  const meter = join(scratch, "meter");
  if (!existsSync(meter)) execFileSync("cc", ["-O2", fromRoot("bench/gc/meter.c"), "-o", meter]);
  const streams = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
  const { status, output, error } = spawnSync(meter, [path], { stdio: [...streams, "pipe"], env: {} });
  for (const stream of streams) closeSync(stream);
  if (status === null) throw error ?? new Error("the run was killed");
  const [seconds, wallSeconds, kilobytes] = String(output[3]).split(" ").map(Number);
  return { status, seconds, wallSeconds, peakBytes: kilobytes * 1024 };
}
