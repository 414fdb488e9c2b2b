// The architectures that Gyre makes code for.

import { Arm64Target } from "../backend/arm64/target";
import { Target } from "../backend/machine/target";
import { X64Target } from "../backend/x64/target";
import { Checks } from "../model/checks";
import { Architecture } from "../model/options";

export function targetFor(architecture: Architecture, checks: Checks = 0): Target {
  if (architecture === Architecture.Arm64) return new Arm64Target(checks);
  return new X64Target(checks);
}
