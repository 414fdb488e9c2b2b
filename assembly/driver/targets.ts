// The architectures that Gyre makes code for.

import { Arm64Target } from "../backend/arm64/target";
import { Target } from "../backend/machine/target";
import { X64Target } from "../backend/x64/target";
import { CodeModel } from "../model/code-model";
import { Architecture } from "../model/platform";

export function targetFor(model: CodeModel): Target {
  if (model.platform.architecture === Architecture.Arm64) return new Arm64Target(model);
  return new X64Target(model);
}
