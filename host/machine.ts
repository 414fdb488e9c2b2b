// What the hosts that run on a machine of their own know of it.

import { arch, platform } from "node:process";

export const IS_WINDOWS: boolean = platform === "win32";

/** This machine's, or else the nearest. Windows on Arm runs code for x86-64. */
export const DEFAULT_TARGET: string = IS_WINDOWS ? "x86_64-windows" : arch;
