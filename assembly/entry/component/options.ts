// The entry points of the `options` resource.

import { OptionsBuilder } from "../requests/options-builder";
import { liftString } from "./arguments";
import { retain } from "./lifetimes";
import { Returned, returnOutcome, returnString } from "./results";

/** @witImport compiler#[resource-new]options */
declare function newHandle(resource: usize): u32;

/** @witExport compiler#[constructor]options */
export function createOptions(): u32 {
  return newHandle(retain(new OptionsBuilder()));
}

/** @witExport compiler#[method]options.set-target */
export function setTarget(self: OptionsBuilder, name: usize, nameSize: usize): Returned {
  self.setTarget(liftString(name, nameSize));
  return returnOutcome();
}

/** @witExport compiler#[method]options.target */
export function getTarget(self: OptionsBuilder): Returned {
  return returnString(self.target);
}

/** @witExport compiler#[method]options.set-emit */
export function setEmit(self: OptionsBuilder, kind: usize, kindSize: usize): Returned {
  self.setEmit(liftString(kind, kindSize));
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-optimization-level */
export function setOptimizationLevel(self: OptionsBuilder, level: u32): Returned {
  self.setOptimizationLevel(level);
  return returnOutcome();
}

/** @witExport compiler#[method]options.disable-optimization */
export function disableOptimization(self: OptionsBuilder, name: usize, nameSize: usize): Returned {
  self.disableOptimization(liftString(name, nameSize));
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-verification */
export function setVerification(self: OptionsBuilder, enabled: bool): Returned {
  self.setVerification(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-directory */
export function addDirectory(
  self: OptionsBuilder,
  host: usize,
  hostSize: usize,
  guest: usize,
  guestSize: usize,
): Returned {
  self.addDirectory(liftString(host, hostSize), liftString(guest, guestSize), false);
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-read-only-directory */
export function addReadOnlyDirectory(
  self: OptionsBuilder,
  host: usize,
  hostSize: usize,
  guest: usize,
  guestSize: usize,
): Returned {
  self.addDirectory(liftString(host, hostSize), liftString(guest, guestSize), true);
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-variable */
export function addVariable(
  self: OptionsBuilder,
  name: usize,
  nameSize: usize,
  hasValue: bool,
  value: usize,
  valueSize: usize,
): Returned {
  self.addVariable(liftString(name, nameSize), hasValue ? liftString(value, valueSize) : null);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-inherit-environment */
export function setInheritEnvironment(self: OptionsBuilder, enabled: bool): Returned {
  self.setInheritEnvironment(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-trust-trees */
export function setTrustTrees(self: OptionsBuilder, enabled: bool): Returned {
  self.setTrustTrees(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-trap-unknown-imports */
export function setTrapUnknownImports(self: OptionsBuilder, enabled: bool): Returned {
  self.setTrapUnknownImports(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-timeout */
export function setTimeout(self: OptionsBuilder, milliseconds: u64): Returned {
  self.setTimeout(milliseconds);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-max-memory */
export function setMaxMemory(self: OptionsBuilder, bytes: u64): Returned {
  self.setMaxMemory(bytes);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-prefix */
export function setPrefix(self: OptionsBuilder, prefix: usize, prefixSize: usize): Returned {
  self.setPrefix(liftString(prefix, prefixSize));
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-guard-regions */
export function setGuardRegions(self: OptionsBuilder, enabled: bool): Returned {
  self.setGuardRegions(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-compact-memories */
export function setCompactMemories(self: OptionsBuilder, enabled: bool): Returned {
  self.setCompactMemories(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-interruptible */
export function setInterruptible(self: OptionsBuilder, enabled: bool): Returned {
  self.setInterruptible(enabled);
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-preload */
export function addPreload(self: OptionsBuilder, name: usize, nameSize: usize, module: usize, size: i32): Returned {
  const bytes = new ArrayBuffer(size);
  memory.copy(changetype<usize>(bytes), module, size);
  self.addPreload(liftString(name, nameSize), bytes);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-entry */
export function setEntry(self: OptionsBuilder, name: usize, nameSize: usize): Returned {
  self.setEntry(liftString(name, nameSize));
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-entry-argument */
export function addEntryArgument(self: OptionsBuilder, text: usize, textSize: usize): Returned {
  self.addEntryArgument(liftString(text, textSize));
  return returnOutcome();
}
