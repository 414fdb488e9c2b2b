// A script's timeout is the only thing that stops wasm on its own thread. Each use starts a thread.

import { createContext, Script } from "node:vm";

const script = new Script("act()");
const context = createContext();

/** Runs `act`, and stops it if it takes longer. */
export function endsWithin(seconds: number, act: () => void): boolean {
  context.act = act;
  try {
    script.runInContext(context, { timeout: 1000 * seconds, displayErrors: false });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw error;
  }
}
