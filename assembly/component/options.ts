// The entry points of the `options` resource.

import { Directory, Variable } from "../options";
import { FailureKind, fail } from "../support/failure";
import { liftString } from "./arguments";
import { retain } from "./lifetimes";
import { OptionsResource } from "./options-resource";
import { Returned, returnOutcome, returnString } from "./results";
import { parseTarget, targetName } from "./target-names";

const MAX_OPTIMIZATION_LEVEL: u32 = 2;

/** @witImport compiler#[resource-new]options */
declare function newHandle(resource: usize): u32;

/** @witExport compiler#[constructor]options */
export function createOptions(): u32 {
  return newHandle(retain(new OptionsResource()));
}

/** @witExport compiler#[method]options.set-target */
export function setTarget(self: OptionsResource, name: usize, nameSize: usize): Returned {
  const architecture = parseTarget(liftString(name, nameSize));
  if (self.mayChange()) self.options.architecture = architecture;
  return returnOutcome();
}

/** @witExport compiler#[method]options.target */
export function getTarget(self: OptionsResource): Returned {
  return returnString(targetName(self.options.architecture));
}

/** @witExport compiler#[method]options.set-optimization-level */
export function setOptimizationLevel(self: OptionsResource, level: u32): Returned {
  if (level > MAX_OPTIMIZATION_LEVEL) fail(FailureKind.Usage, `no optimization level ${level}; choose 0, 1 or 2`);
  if (self.mayChange()) self.options.optimizationLevel = level;
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-verification */
export function setVerification(self: OptionsResource, enabled: bool): Returned {
  if (self.mayChange()) self.options.verify = enabled || !ASC_NO_ASSERT;
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-directory */
export function addDirectory(
  self: OptionsResource,
  host: usize,
  hostSize: usize,
  guest: usize,
  guestSize: usize,
): Returned {
  const hostPath = liftCString(host, hostSize);
  const guestPath = liftCString(guest, guestSize);
  if (hostPath === "" || guestPath === "") fail(FailureKind.Usage, 'a directory needs a path, such as "."');
  if (self.mayChange()) self.options.directories.push(new Directory(hostPath, guestPath));
  return returnOutcome();
}

/** @witExport compiler#[method]options.add-variable */
export function addVariable(
  self: OptionsResource,
  name: usize,
  nameSize: usize,
  hasValue: bool,
  value: usize,
  valueSize: usize,
): Returned {
  const variable = new Variable(liftCString(name, nameSize), hasValue ? liftCString(value, valueSize) : null);
  if (variable.name === "" || variable.name.includes("=")) {
    fail(FailureKind.Usage, `"${variable.name}" cannot name an environment variable; give a name with no "=" in it`);
  }
  if (self.mayChange()) self.options.variables.push(variable);
  return returnOutcome();
}

/** @witExport compiler#[method]options.set-inherit-environment */
export function setInheritEnvironment(self: OptionsResource, enabled: bool): Returned {
  if (self.mayChange()) self.options.inheritsEnvironment = enabled;
  return returnOutcome();
}

/** A string that the executable will end with a zero byte. */
function liftCString(start: usize, size: usize): string {
  const text = liftString(start, size);
  if (text.includes("\0")) fail(FailureKind.Usage, `"${text}" holds a zero byte, which no path or variable can`);
  return text;
}
