// The platforms that Gyre writes code for, and the names by which people ask for them.

import { FailureKind, fail } from "../support/failure";

export const enum Architecture {
  X64,
  Arm64,
}

export const enum System {
  Linux,
  Windows,
}

export const enum FileFormat {
  Elf,
  Pe,
}

export class Platform {
  constructor(
    readonly name: string,
    readonly architecture: Architecture,
    readonly system: System,
    readonly fileFormat: FileFormat,
    /** A name is one of the first, alone or followed by a vendor and one of the second. */
    private readonly architectureSpellings: string[],
    private readonly systemSpellings: string[],
  ) {}

  /** Whether the first 4 GiB of addresses are free for an executable's memory or heap. Windows has pages of its own there. */
  get lendsLowAddresses(): bool {
    return this.system === System.Linux;
  }

  /** Whether C can call the runtime's functions, and be called by them, by Gyre's own convention. */
  get sharesConventionWithC(): bool {
    return this.system === System.Linux;
  }

  /** Whether an executable can have the system hold it to its grants. */
  get hasWall(): bool {
    return this.system === System.Linux;
  }

  isCalled(name: string): bool {
    for (let i = 0; i < this.architectureSpellings.length; i++) {
      const start = this.architectureSpellings[i];
      if (name.startsWith(start) && this.endsName(name.slice(start.length))) return true;
    }
    return false;
  }

  private endsName(rest: string): bool {
    for (let i = 0; i < VENDORS.length; i++) {
      if (rest.startsWith(VENDORS[i]) && this.systemSpellings.includes(rest.slice(VENDORS[i].length))) return true;
    }
    return rest === "";
  }
}

const X64: string[] = ["x86_64", "x86-64", "x64", "amd64"];
const ARM64: string[] = ["aarch64", "arm64"];
const VENDORS: string[] = ["", "-unknown", "-pc"];
/** An executable uses no libc, so the choice of one means nothing. */
const LINUX: string[] = ["-linux", "-linux-gnu", "-linux-musl"];
const WINDOWS: string[] = ["-windows", "-windows-msvc", "-windows-gnu"];

/** An architecture alone means its first row. */
export const PLATFORMS: Platform[] = [
  new Platform("x86_64-linux", Architecture.X64, System.Linux, FileFormat.Elf, X64, LINUX),
  new Platform("aarch64-linux", Architecture.Arm64, System.Linux, FileFormat.Elf, ARM64, LINUX),
  new Platform("x86_64-windows", Architecture.X64, System.Windows, FileFormat.Pe, X64, WINDOWS),
];

/** Raw code and the add-on that loads it for Node have no way to import from DLLs. `what` names one of them. */
export function checkHasRawCode(platform: Platform, what: string): void {
  if (platform.system === System.Linux) return;
  fail(
    FailureKind.Usage,
    `${what} is only for Linux, as gyre/native and gyre/jit are; for ${platform.name} emit so or obj`,
  );
}

/** Fails, and gives the first platform, if the name is of none. */
export function parsePlatform(name: string): Platform {
  for (let i = 0; i < PLATFORMS.length; i++) if (PLATFORMS[i].isCalled(name)) return PLATFORMS[i];
  const names = PLATFORMS.map<string>((platform: Platform): string => platform.name);
  const last = names.pop();
  fail(FailureKind.Usage, `unknown target "${name}"; choose ${names.join(", ")} or ${last}`);
  return PLATFORMS[0];
}
