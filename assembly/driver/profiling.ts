// Readies a closed module to be counted, or to be guided by counts.

import { Module } from "../frontend/wasm/module/module";
import { Options } from "../model/options";
import { CounterMap, MOST_COUNTERS } from "../model/profile/counter-map";
import { Profile } from "../model/profile/profile";
import { FailureKind, fail } from "../support/failure";

export function prepareProfiling(module: Module, options: Options): void {
  if (options.profilePath === null && options.profile === null) return;
  const map = new CounterMap(module.importedFunctionCount, module.bodies.starts, module.bodies.sizes, module.uncounted);
  if (map.count >= MOST_COUNTERS)
    fail(FailureKind.Limit, "a module with a profile must have less than 128 MiB of code");
  else if (options.profile) module.profile = Profile.read(options.profile!, map);
  else module.counters = map;
}
