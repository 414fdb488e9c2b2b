import { PLATFORMS, Platform } from "../model/platform";

/** The default comes first. */
export function targetNames(): string[] {
  return PLATFORMS.map<string>((platform: Platform): string => platform.name);
}
