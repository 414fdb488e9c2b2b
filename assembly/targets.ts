// The architectures that Gyre makes code for.

import { Arm64Target } from "./arm64/target";
import { Checks } from "./checks";
import { Target } from "./machine/target";
import { Architecture } from "./options";
import { X64Target } from "./x64/target";

export function targetFor(architecture: Architecture, checks: Checks = 0): Target {
  if (architecture === Architecture.Arm64) return new Arm64Target(checks);
  return new X64Target(checks);
}
