// A compilation whose functions can be stepped through, dumped and explained.

import { Compilation } from "../driver/compilation";
import { Stage } from "../driver/operation";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { recordFunction } from "./explain/record";
import { describeSource } from "./explain/source";
import { Stepper } from "./stepper";

export class Inspection extends Compilation {
  private stepper: Stepper | null = null;

  /** Runs a function's next pass and returns its name, or nothing after the last. */
  step(functionIndex: i32): string {
    if (!this.admitFunction("step", functionIndex)) return "";
    const compiled = this.compiled!;
    if (!this.stepper) this.stepper = new Stepper(compiled.compiler);
    const pass = this.stepper!.step(functionIndex);
    const fragment = this.stepper!.fragment;
    if (this.conclude() && fragment) compiled.adopt(functionIndex, fragment);
    return pass;
  }

  dump(): string {
    if (!this.admit("dump", Stage.Compiling)) return "";
    const stepper = this.stepper;
    if (stepper && stepper.isUnderWay) return stepper.dump();
    fail(FailureKind.Usage, "dump must follow a step that ran a pass");
    return "";
  }

  /** JSON, in UTF-8. */
  describeSource(functionIndex: i32): ArrayBuffer {
    if (!this.admitFunction("describe-source", functionIndex)) return new ArrayBuffer(0);
    return describeSource(this.compiled!.compiler, functionIndex);
  }

  /** JSON, in UTF-8. */
  explain(functionIndex: i32): ArrayBuffer {
    if (!this.admitFunction("explain", functionIndex)) return new ArrayBuffer(0);
    const record = recordFunction(this.compiled!.compiler, functionIndex);
    this.conclude();
    return record;
  }

  link(): i32 {
    const size = super.link();
    // The stepper would keep the module alive.
    if (!this.compiled) this.stepper = null;
    return size;
  }

  private admitFunction(call: string, functionIndex: i32): bool {
    if (!this.admit(call, Stage.Compiling)) return false;
    if (this.compiled!.overwritesBodies) fail(FailureKind.Usage, `${call} cannot be called after forgo-inspection`);
    else if (functionIndex >= this.module!.functionCount)
      fail(FailureKind.Usage, `function ${functionIndex} is not among the module's ${this.module!.functionCount}`);
    return !hasFailed();
  }
}
