// Takes a function through the pipeline one pass at a time, for a caller that times each or looks at what it left.

import { Fragment } from "../backend/machine/fragment";
import { ModuleCompiler } from "../driver/module-compiler";
import { Job, PASSES } from "../driver/pipeline";
import { arenaGeneration } from "../support/arena";
import { blameFunction } from "../support/failure";
import { printJob } from "./dump/job";

export class Stepper {
  private job: Job | null = null;
  private functionIndex: i32 = 0;
  private generation: u32 = 0;

  constructor(private readonly compiler: ModuleCompiler) {}

  /** The job lives in the arena, which work on any other function resets. */
  get isUnderWay(): bool {
    return this.job !== null && this.generation === arenaGeneration();
  }

  /** Null unless the last step was the function's last pass. */
  get fragment(): Fragment | null {
    return this.isUnderWay ? this.job!.fragment : null;
  }

  /** Returns the name of the pass that ran, or nothing if none was left; the next step then starts afresh. */
  step(functionIndex: i32): string {
    let pass = "";
    if (!this.isUnderWay || functionIndex !== this.functionIndex) {
      this.job = this.compiler.begin(functionIndex);
      this.functionIndex = functionIndex;
      this.generation = arenaGeneration();
      pass = "decode";
    } else if (this.job!.isOver) {
      this.job = null;
    } else {
      pass = PASSES[this.job!.step()].name;
    }
    blameFunction(functionIndex);
    return pass;
  }

  dump(): string {
    return printJob(this.job!, this.compiler.target);
  }
}
