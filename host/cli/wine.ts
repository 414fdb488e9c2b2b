// Runs executables for Windows under Wine.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { machine } from "node:os";
import { join } from "node:path";
import { cacheDirectory, PRIVATE_MODE } from "./cache-directory.js";
import { CommandError } from "./errors.js";

/** Switches off the offers to install .NET and a browser, the dialog after a crash, and entries in the user's menus. */
const UNWANTED_PARTS = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=";

let session: Promise<NodeJS.ProcessEnv> | undefined;

/** Gives the environment in which `wine` is to run, once it is ready. */
export function prepareWine(): Promise<NodeJS.ProcessEnv> {
  session ??= startSession();
  return session;
}

/**
 * The first program in a prefix starts Wine's server and services, which inherit its standard error and outlive it.
 * So the first is a shell that has none of our streams. It keeps them up until this process ends, and with it its input.
 */
async function startSession(): Promise<NodeJS.ProcessEnv> {
  if (machine() !== "x86_64")
    throw new CommandError("Wine needs an x86-64 machine; use `gyre build` and copy the output to Windows");
  const env = wineEnvironment();
  // A new prefix shows a window if it can. The user's own may have other programs, which need the display.
  const display = process.env.WINEPREFIX ? {} : { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  const shell = spawn("wine", ["cmd", "/d"], {
    env: { ...env, ...display },
    cwd: "/",
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
  });
  try {
    await once(shell, "spawn");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new CommandError(`cannot start wine (${code}); install wine and wine64 to run executables for Windows here`);
  }
  const isReady = await Promise.race([
    once(shell.stdout, "data").then(() => true),
    once(shell, "exit").then(() => false),
  ]);
  for (const handle of [shell, shell.stdin as Socket, shell.stdout as Socket]) handle.unref();
  if (isReady) return env;
  const prefix = env.WINEPREFIX ?? "its default prefix";
  throw new CommandError(`Wine does not start in ${prefix}; \`wine cmd\` says why, and WINEPREFIX chooses another`);
}

/** What the user has set stays. */
function wineEnvironment(): NodeJS.ProcessEnv {
  const { WINEPREFIX, WINEDEBUG, WINEDLLOVERRIDES, LC_ALL, LC_CTYPE, LANG } = process.env;
  // Wine reads arguments and the names of files by the locale.
  const isUtf8 = /utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || "");
  return {
    ...process.env,
    WINEPREFIX: WINEPREFIX || ownPrefix(),
    WINEDEBUG: WINEDEBUG || "-all",
    WINEDLLOVERRIDES: [UNWANTED_PARTS, WINEDLLOVERRIDES].filter(Boolean).join(";"),
    ...(isUtf8 ? {} : { LC_ALL: "C.UTF-8" }),
  };
}

/** Without a cache, Wine takes its default. */
function ownPrefix(): string | undefined {
  const cache = cacheDirectory();
  if (!cache) return undefined;
  try {
    const prefix = join(cache, "wine");
    mkdirSync(prefix, { recursive: true, mode: PRIVATE_MODE });
    return prefix;
  } catch {
    return undefined;
  }
}
