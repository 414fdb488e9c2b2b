// The platform that the command runs on. WASI does not tell, so whoever starts or builds it may name one in `GYRE_HOST`.

import { PLATFORMS, Platform, parsePlatform, System } from "../../model/platform";
import { asGuestPath, hasVolume } from "../../support/text/windows-paths";
import { environmentVariable, quit } from "./process";

/** Fails if the variable names none. */
export function hostPlatform(): Platform {
  const name = environmentVariable("GYRE_HOST");
  return name !== null && name !== "" ? parsePlatform(name) : PLATFORMS[0];
}

function isOnWindows(): bool {
  return hostPlatform().system === System.Windows;
}

/** A path that the user gave, as WASI takes it. Without its drive, it might name a file on another. */
export function asWasiPath(path: string): string {
  if (isOnWindows() && hasVolume(path))
    quit(`cannot reach ${path}: WASI has no drives or shares; give it from the working directory`);
  return asGuestName(path);
}

/** The name of an embedded directory, which by default is its path here, whatever the target. */
export function asGuestName(path: string): string {
  return isOnWindows() ? asGuestPath(path) : path;
}
