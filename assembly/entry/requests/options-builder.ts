// Checks options as a caller states them. They stop changing once in use, so that no compilation sees two sets of them.

import { legalized } from "../../link/header/identifiers";
import { OPTIMIZATION_NAMES } from "../../model/optimizations";
import { Directory, Options, OsrRequest, OutputKind, Preload, Variable } from "../../model/options";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { suggest } from "../../support/text/suggestions";
import { parseTarget, targetName } from "./target-names";

const MAX_OPTIMIZATION_LEVEL: u32 = 2;
const MOST_TIMEOUT_MILLISECONDS: u64 = 100 * 366 * 24 * 3600 * 1000;
/** By `OutputKind`. */
const OUTPUT_NAMES: string[] = ["exe", "obj", "so", "asm", "raw"];

export class OptionsBuilder {
  private readonly options: Options = new Options();
  private isInUse: bool = false;

  use(): Options {
    this.isInUse = true;
    return this.options;
  }

  get target(): string {
    return targetName(this.options.architecture);
  }

  setTarget(name: string): void {
    const architecture = parseTarget(name);
    if (this.mayChange()) this.options.architecture = architecture;
  }

  setEmit(name: string): void {
    const kind = OUTPUT_NAMES.indexOf(name);
    if (kind < 0) fail(FailureKind.Usage, `cannot emit "${name}"; choose among ${OUTPUT_NAMES.join(", ")}`);
    if (this.mayChange()) this.options.output = kind as OutputKind;
  }

  setOptimizationLevel(level: u32): void {
    if (level > MAX_OPTIMIZATION_LEVEL) fail(FailureKind.Usage, `no optimization level ${level}; choose 0, 1 or 2`);
    if (this.mayChange()) this.options.optimizationLevel = level;
  }

  disableOptimization(name: string): void {
    const optimization = OPTIMIZATION_NAMES.indexOf(name);
    if (optimization < 0) {
      fail(
        FailureKind.Usage,
        `no optimization "${name}"${suggest(name, OPTIMIZATION_NAMES.join(" ").split(" "))}; choose among ${OPTIMIZATION_NAMES.join(", ")}`,
      );
    }
    if (this.mayChange()) this.options.disabled |= 1 << optimization;
  }

  setVerification(enabled: bool): void {
    if (this.mayChange()) this.options.verify = enabled || !ASC_NO_ASSERT;
  }

  addDirectory(hostPath: string, guestPath: string, isReadOnly: bool): void {
    checkCString(hostPath);
    checkCString(guestPath);
    if (hostPath === "" || guestPath === "") fail(FailureKind.Usage, 'a directory needs a path, such as "."');
    if (this.mayChange()) this.options.directories.push(new Directory(hostPath, guestPath, isReadOnly));
  }

  /** Replaces an earlier variable of the same name. */
  addVariable(name: string, value: string | null): void {
    checkCString(name);
    if (value !== null) checkCString(value);
    if (name === "" || name.includes("=")) {
      fail(FailureKind.Usage, `"${name}" cannot name an environment variable; give a name with no "=" in it`);
    }
    if (!this.mayChange()) return;
    const variables = this.options.variables;
    // Sorted, because a JavaScript object does not keep its keys in order and every host must give the same bytes.
    let index = variables.length;
    while (index > 0 && variables[index - 1].name >= name) index--;
    if (index === variables.length || variables[index].name !== name) {
      variables.push(new Variable(name, value));
      variables.copyWithin(index + 1, index);
    }
    variables[index] = new Variable(name, value);
  }

  setInheritEnvironment(enabled: bool): void {
    if (this.mayChange()) this.options.inheritsEnvironment = enabled;
  }

  setTrustTrees(enabled: bool): void {
    if (this.mayChange()) this.options.trustsTrees = enabled;
  }

  setTrapUnknownImports(enabled: bool): void {
    if (this.mayChange()) this.options.trapsUnknownImports = enabled;
  }

  setTimeout(milliseconds: u64): void {
    if (milliseconds > MOST_TIMEOUT_MILLISECONDS) fail(FailureKind.Usage, "a timeout may be at most 100 years");
    if (this.mayChange()) this.options.timeoutMicroseconds = milliseconds * 1000;
  }

  setMaxMemory(bytes: u64): void {
    if (this.mayChange()) this.options.mostMemoryBytes = bytes;
  }

  setPrefix(prefix: string): void {
    if (prefix !== legalized(prefix) || prefix < "A" || prefix.startsWith("_") || prefix.toLowerCase() === "gyre") {
      fail(
        FailureKind.Usage,
        `"${prefix}" cannot be a prefix; give a C identifier that starts with a letter, other than gyre`,
      );
    }
    if (this.mayChange()) this.options.prefix = prefix;
  }

  setGuardRegions(enabled: bool): void {
    if (this.mayChange()) this.options.usesGuardRegions = enabled;
  }

  setCompactMemories(enabled: bool): void {
    if (this.mayChange()) this.options.hasCompactMemories = enabled;
  }

  setInterruptible(enabled: bool): void {
    if (this.mayChange()) this.options.isInterruptible = enabled;
  }

  addPreload(name: string, bytes: ArrayBuffer): void {
    if (this.mayChange()) this.options.preloads.push(new Preload(name, bytes));
  }

  setEntry(name: string): void {
    if (this.mayChange()) this.options.entry = name;
  }

  addEntryArgument(text: string): void {
    if (this.mayChange()) this.options.entryArguments.push(text);
  }

  addOsrEntry(name: string, functionName: string, loop: u32): void {
    if (this.mayChange()) this.options.osrRequests.push(new OsrRequest(name, functionName, loop));
  }

  /** Whether a setter may go ahead: its arguments were good, and nothing uses the options. */
  private mayChange(): bool {
    if (this.isInUse) fail(FailureKind.Usage, "options cannot change once they are in use; create new ones");
    return !hasFailed();
  }
}

/** The executable will end the string with a zero byte. */
function checkCString(text: string): void {
  if (text.includes("\0")) fail(FailureKind.Usage, `"${text}" holds a zero byte, which no path or variable can`);
}
