import { type SpawnSyncOptions, spawnSync } from "node:child_process";

export type RunOptions = Pick<SpawnSyncOptions, "cwd" | "env" | "input" | "timeout" | "stdio" | "argv0">;

/** A synchronous child is out of reach of vitest's own timeout. */
const DEFAULT_TIMEOUT_MILLISECONDS = 300_000;

/** Runs a program to its end. */
export function run(program: string, args: string[] = [], options: RunOptions = {}) {
  const settings = { timeout: DEFAULT_TIMEOUT_MILLISECONDS, maxBuffer: 1 << 30, ...options };
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, { ...settings, encoding: "utf8" });
  if (error && status === null) throw error;
  return { status, signal, stdout, stderr };
}
