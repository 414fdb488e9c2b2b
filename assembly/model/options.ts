// Everything besides the input that decides what Gyre writes. The setters are the methods of `options` in
// wit/gyre.wit: each checks what a caller states, and changes nothing if it fails.

import { FailureKind, fail, hasFailed } from "../support/failure";
import { suggest } from "../support/text/suggestions";
import { asGuestPath } from "../support/text/windows-paths";
import { MOST_NETWORKS } from "./abi/grants";
import { EmbeddedTree } from "./embedded-tree";
import { Network, parseNetwork } from "./network";
import { OPTIMIZATION_NAMES, Optimizations, optimizationsAt } from "./optimizations";
import { checkHasRawCode, PLATFORMS, Platform, parsePlatform, System } from "./platform";

/** All but `Executable` hold a library's code. */
export const enum OutputKind {
  Executable,
  Object,
  SharedLibrary,
  Listing,
  /** The image alone, for a host that maps it. */
  Raw,
}

/** By `OutputKind`. */
const OUTPUT_NAMES: string[] = ["exe", "obj", "so", "asm", "raw"];
const MOST_OPTIMIZATION_LEVEL: i32 = 2;
const MOST_TIMEOUT_MILLISECONDS: u64 = 100 * 366 * 24 * 3600 * 1000;
const LETTERS: string = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

export class Directory {
  constructor(
    readonly hostPath: string,
    public guestPath: string,
    readonly isReadOnly: bool,
  ) {}
}

export class Variable {
  constructor(
    readonly name: string,
    /** Null to read it from the environment at launch. */
    readonly value: string | null,
  ) {}
}

/** Asks for an export that goes on with a function from the header of one of its loops. */
export class OsrRequest {
  constructor(
    readonly name: string,
    /** From the name section, or an index in decimal. */
    readonly functionName: string,
    /** Counts the function's loops from 0. */
    readonly loop: u32,
  ) {}
}

/** A module whose exports meet the imports from `name`. */
export class Preload {
  constructor(
    readonly name: string,
    /** In the binary format. */
    readonly bytes: ArrayBuffer,
  ) {}
}

export class Options {
  platform: Platform = PLATFORMS[0];
  output: OutputKind = OutputKind.Executable;
  optimizationLevel: i32 = 2;
  /** Those that are off although the level has them. */
  disabled: Optimizations = 0;
  /** Runs the graph verifier and the allocation checker on every function. Always on in the debug build. */
  verify: bool = !ASC_NO_ASSERT;
  readonly directories: Directory[] = [];
  readonly embedded: EmbeddedTree = new EmbeddedTree();
  readonly variables: Variable[] = [];
  inheritsEnvironment: bool = false;
  readonly networks: Network[] = [];
  inheritsNetwork: bool = false;
  /** An imported function that cannot be met traps when called, rather than failing the build. */
  trapsUnknownImports: bool = false;
  /** The input may be a unit of trees, whose code no sandbox holds. */
  trustsTrees: bool = false;
  /** Only the linker reads it, and only for libgyre. */
  addsJitLayer: bool = false;
  /** The export to call in place of `_start`, and its arguments as text. */
  entry: string | null = null;
  readonly entryArguments: string[] = [];
  readonly preloads: Preload[] = [];
  readonly osrRequests: OsrRequest[] = [];
  /** An executable's limits, or 0 for none. */
  timeoutMicroseconds: u64 = 0;
  mostMemoryBytes: u64 = 0;
  /** An executable does not ask the system to confine it. */
  lacksWall: bool = false;
  /** What a library's symbols start with, if not the default. */
  prefix: string | null = null;
  /** The name of a DLL's file, if not the default. */
  dllName: string | null = null;
  usesGuardRegions: bool = false;
  hasCompactMemories: bool = false;
  isInterruptible: bool = false;
  /** Leaves out names, symbols and lines. */
  strips: bool = false;
  /** Collects, and moves, at every allocation. */
  stressesCollector: bool = false;
  /** The file to which an executable adds its counts. */
  profilePath: string | null = null;
  /** The content of the profile that guides the build. */
  profile: ArrayBuffer | null = null;
  /** The component refuses to call a setter from then on. */
  isInUse: bool = false;

  get isLibrary(): bool {
    return this.output !== OutputKind.Executable;
  }

  /** All that an executable's guest starts with: the granted ones, and then the embedded ones, which have no host path. */
  get guestDirectories(): Directory[] {
    const all = this.directories.slice(0);
    const roots = this.embedded.roots;
    for (let i = 0; i < roots.length; i++) all.push(new Directory("", roots[i].name, true));
    return all;
  }

  /** A guest's name for a directory is by default the host's, which for Windows may have a drive and backslashes. */
  respellGuestPaths(): void {
    if (this.platform.system !== System.Windows) return;
    const directories = this.directories;
    for (let i = 0; i < directories.length; i++) directories[i].guestPath = asGuestPath(directories[i].guestPath);
    const roots = this.embedded.roots;
    for (let i = 0; i < roots.length; i++) roots[i].name = asGuestPath(roots[i].name);
  }

  /** Fails if an option does not apply to the kind of output, or an embedded link leads out. */
  checkConsistency(): void {
    if (this.output === OutputKind.Raw) checkHasRawCode(this.platform, "raw code");
    this.embedded.checkLinks();
    if (this.profilePath !== null && this.profile !== null)
      refuse("a build can generate a profile or use one, not both");
    if (!this.isLibrary) {
      if (this.prefix === null && !this.usesGuardRegions && !this.hasCompactMemories && !this.isInterruptible) return;
      fail(
        FailureKind.Usage,
        "a prefix, guard regions, compact memories and interruption are options of libraries; emit obj or so",
      );
    } else if (this.usesGuardRegions && this.hasCompactMemories) {
      fail(FailureKind.Usage, "a compact memory has no guard regions; choose one of the two");
    } else if (this.directories.length > 0 || this.variables.length > 0 || this.inheritsEnvironment) {
      fail(
        FailureKind.Usage,
        "a library gets its directories and variables from its host, when an instance is created",
      );
    } else if (this.networks.length > 0 || this.inheritsNetwork) {
      fail(FailureKind.Usage, "a component's library gets its network from its host, when an instance is created");
    } else if (this.timeoutMicroseconds !== 0 || this.mostMemoryBytes !== 0) {
      fail(FailureKind.Usage, "a library gets its timeout and its limit on memory from its host, through the store");
    } else if (this.lacksWall) {
      fail(FailureKind.Usage, "only an executable has a second wall to leave out; a library's process is its host's");
    } else if (this.preloads.length > 0) {
      fail(FailureKind.Usage, "only an executable has preloaded modules; a library's host links instances in a store");
    } else if (this.profilePath !== null) {
      refuse("only an executable can generate a profile; a library of the same module can then use it");
    } else if (this.entry !== null) {
      fail(FailureKind.Usage, "a library has no entry; its host calls the exports");
    }
  }

  get optimizations(): Optimizations {
    return optimizationsAt(this.optimizationLevel) & ~this.disabled;
  }

  get target(): string {
    return this.platform.name;
  }

  setTarget(name: string): void {
    const platform = parsePlatform(name);
    if (!hasFailed()) this.platform = platform;
  }

  setEmit(name: string): void {
    const kind = OUTPUT_NAMES.indexOf(name);
    if (kind >= 0) this.output = kind as OutputKind;
    else refuse(`cannot emit "${name}"; choose among ${OUTPUT_NAMES.join(", ")}`);
  }

  setOptimizationLevel(level: i32): void {
    if (level <= MOST_OPTIMIZATION_LEVEL) this.optimizationLevel = level;
    else refuse(`no optimization level ${level}; choose 0, 1 or 2`);
  }

  disableOptimization(name: string): void {
    const optimization = OPTIMIZATION_NAMES.indexOf(name);
    if (optimization >= 0) {
      this.disabled |= 1 << optimization;
    } else {
      const names = OPTIMIZATION_NAMES.join(", ");
      refuse(`no optimization "${name}"${suggest(name, names.split(", "))}; choose among ${names}`);
    }
  }

  setVerification(enabled: bool): void {
    this.verify = enabled || !ASC_NO_ASSERT;
  }

  addDirectory(hostPath: string, guestPath: string, isReadOnly: bool = false): void {
    checkCString(hostPath);
    checkCString(guestPath);
    if (hostPath === "" || guestPath === "") refuse('a directory needs a path, such as "."');
    if (!hasFailed()) this.directories.push(new Directory(hostPath, guestPath, isReadOnly));
  }

  addReadOnlyDirectory(hostPath: string, guestPath: string): void {
    this.addDirectory(hostPath, guestPath, true);
  }

  embedDirectory(guestPath: string): void {
    this.embedded.addRoot(guestPath);
  }

  addEmbeddedFile(path: string, start: usize, size: i32): void {
    this.embedded.addFile(path, start, size);
  }

  extendEmbeddedFile(start: usize, size: i32): void {
    this.embedded.extendFile(start, size);
  }

  addEmbeddedDirectory(path: string): void {
    this.embedded.addDirectory(path);
  }

  addEmbeddedLink(path: string, target: string): void {
    this.embedded.addLink(path, target);
  }

  /** Replaces an earlier variable of the same name. */
  addVariable(name: string, value: string | null): void {
    checkCString(name);
    if (value !== null) checkCString(value);
    if (name === "" || name.includes("=")) {
      refuse(`"${name}" cannot name an environment variable; give a name with no "=" in it`);
    }
    if (hasFailed()) return;
    const variables = this.variables;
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
    this.inheritsEnvironment = enabled;
  }

  addNetwork(addresses: string): void {
    if (this.networks.length === MOST_NETWORKS) refuse(`at most ${MOST_NETWORKS} networks can be granted; join some`);
    const network = parseNetwork(addresses);
    if (network && !hasFailed()) this.networks.push(network);
  }

  setInheritNetwork(enabled: bool): void {
    this.inheritsNetwork = enabled;
  }

  get grantedNetworks(): Network[] {
    return this.inheritsNetwork ? [parseNetwork("0.0.0.0/0")!, parseNetwork("::/0")!] : this.networks;
  }

  setTimeout(milliseconds: u64): void {
    if (milliseconds <= MOST_TIMEOUT_MILLISECONDS) this.timeoutMicroseconds = milliseconds * 1000;
    else refuse("a timeout may be at most 100 years");
  }

  setMaxMemory(bytes: u64): void {
    this.mostMemoryBytes = bytes;
  }

  setNoWall(enabled: bool): void {
    this.lacksWall = enabled;
  }

  setPrefix(prefix: string): void {
    if (isPrefix(prefix)) this.prefix = prefix;
    else refuse(`"${prefix}" cannot be a prefix; give a C identifier that starts with a letter`);
  }

  setDllName(name: string): void {
    const isFileName = name !== "" && !name.includes("\0") && !name.includes("/") && !name.includes("\\");
    if (isFileName) this.dllName = name;
    else refuse(`"${name}" cannot name a DLL; give the name of its file, without a directory`);
  }

  setGuardRegions(enabled: bool): void {
    this.usesGuardRegions = enabled;
  }

  setCompactMemories(enabled: bool): void {
    this.hasCompactMemories = enabled;
  }

  setInterruptible(enabled: bool): void {
    this.isInterruptible = enabled;
  }

  setStrip(enabled: bool): void {
    this.strips = enabled;
  }

  setGcStress(enabled: bool): void {
    this.stressesCollector = enabled;
  }

  setTrustTrees(enabled: bool): void {
    this.trustsTrees = enabled;
  }

  setTrapUnknownImports(enabled: bool): void {
    this.trapsUnknownImports = enabled;
  }

  addPreload(name: string, start: usize, size: i32): void {
    this.preloads.push(new Preload(name, copyOf(start, size)));
  }

  setProfileGenerate(path: string): void {
    checkCString(path);
    if (path === "") refuse('a profile needs a path, such as "app.profile"');
    if (!hasFailed()) this.profilePath = path;
  }

  setProfileUse(start: usize, size: i32): void {
    this.profile = copyOf(start, size);
  }

  setEntry(name: string): void {
    this.entry = name;
  }

  addEntryArgument(text: string): void {
    this.entryArguments.push(text);
  }

  addOsrEntry(name: string, functionName: string, loop: u32): void {
    this.osrRequests.push(new OsrRequest(name, functionName, loop));
  }
}

function copyOf(start: usize, size: i32): ArrayBuffer {
  const bytes = new ArrayBuffer(size);
  memory.copy(changetype<usize>(bytes), start, size);
  return bytes;
}

function refuse(problem: string): void {
  fail(FailureKind.Usage, problem);
}

/** The executable will end the string with a zero byte. */
function checkCString(text: string): void {
  if (text.includes("\0")) refuse(`"${text}" holds a zero byte, which no path or variable can`);
}

function isPrefix(text: string): bool {
  for (let i = 0; i < text.length; i++) {
    const letter = text.charAt(i);
    if (!LETTERS.includes(letter) && (i === 0 || !"0123456789_".includes(letter))) return false;
  }
  return text !== "";
}
