// Where the command line keeps what it can make again.

import { isAbsolute, join } from "node:path";
import { IS_WINDOWS } from "../machine.js";
import { environmentVariable } from "./terminal.js";

/** An executable holds the values of its variables, which may be secrets. */
export const PRIVATE_MODE: number = 0o700;

/** By the XDG base directory specification, which ignores a relative path. Windows has a place of its own. */
export function cacheDirectory(): string | undefined {
  const base = environmentVariable("XDG_CACHE_HOME");
  if (base && isAbsolute(base)) return join(base, "gyre");
  const [variable, path] = IS_WINDOWS ? ["LOCALAPPDATA", "gyre/cache"] : ["HOME", ".cache/gyre"];
  const home = environmentVariable(variable);
  return home && join(home, path);
}
