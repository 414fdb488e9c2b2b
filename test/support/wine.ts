// Wine for the tests: one prefix, in the user's cache, and a session that lasts as long as the run.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** What the configurations of vitest add to each test's environment. The prefix is the one that `gyre run` takes. */
export const WINE_ENVIRONMENT = {
  WINEPREFIX: process.env.WINEPREFIX || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gyre/wine"),
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
};

/**
 * Vitest's global set-up. A shell makes the prefix if need be, and keeps Wine's server and services up, so that no test
 * starts them and lends them its pipes. A server ends by itself after its last program, so another's is left alone.
 */
export async function setup(): Promise<(() => Promise<void>) | undefined> {
  const env = { ...process.env, ...WINE_ENVIRONMENT, DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  if (process.arch !== "x64" || spawnSync("wine", ["--version"], { env }).error) return undefined;
  mkdirSync(env.WINEPREFIX, { recursive: true });
  const shell = spawn("wine", ["cmd", "/d"], { env, cwd: "/", stdio: ["pipe", "pipe", "ignore"] });
  const exit = once(shell, "exit");
  const isReady = await Promise.race([once(shell.stdout, "data").then(() => true), exit.then(() => false)]);
  if (!isReady) throw new Error(`Wine does not start in ${env.WINEPREFIX}`);
  return async () => {
    shell.stdin.end();
    await exit;
    shell.stdout.destroy();
  };
}
