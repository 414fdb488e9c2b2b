import { PLATFORMS, Platform } from "../model/platform";

/** The default comes first. */
export function targetNames(preferred: Platform = PLATFORMS[0]): string[] {
  const names = [preferred.name];
  for (let i = 0; i < PLATFORMS.length; i++) if (PLATFORMS[i] !== preferred) names.push(PLATFORMS[i].name);
  return names;
}
