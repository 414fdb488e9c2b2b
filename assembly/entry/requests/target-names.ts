// The names by which people ask for a target.

import { Architecture } from "../../model/options";
import { FailureKind, fail } from "../../support/failure";

const X64_SPELLINGS: string[] = ["x86_64", "x86-64", "x64", "amd64"];
const ARM64_SPELLINGS: string[] = ["aarch64", "arm64"];

/** What may follow the architecture. An executable uses no libc, so the choice of one means nothing. */
const VENDORS: string[] = ["", "-unknown", "-pc"];
const SYSTEMS: string[] = ["-linux", "-linux-gnu", "-linux-musl"];

export function targetName(architecture: Architecture): string {
  return architecture === Architecture.X64 ? "x86_64-linux" : "aarch64-linux";
}

export function parseTarget(name: string): Architecture {
  if (spells(name, ARM64_SPELLINGS)) return Architecture.Arm64;
  if (!spells(name, X64_SPELLINGS)) {
    const available = `${targetName(Architecture.X64)} or ${targetName(Architecture.Arm64)}`;
    fail(FailureKind.Usage, `unknown target "${name}"; choose ${available}`);
  }
  return Architecture.X64;
}

function spells(name: string, architectures: string[]): bool {
  for (let i = 0; i < architectures.length; i++) {
    if (name.startsWith(architectures[i]) && isLinuxSuffix(name.slice(architectures[i].length))) return true;
  }
  return false;
}

function isLinuxSuffix(suffix: string): bool {
  for (let i = 0; i < VENDORS.length; i++) {
    if (suffix.startsWith(VENDORS[i]) && SYSTEMS.includes(suffix.slice(VENDORS[i].length))) return true;
  }
  return suffix === "";
}
