// Drives a compilation in the JavaScript command line.

import type { Compilation } from "../component/interfaces/gyre-compiler-compiler.js";
import type { Core } from "../core.js";
import { Driver } from "../entry/command-line/driver.js";
import type { Invocation } from "../entry/command-line/invocation.js";
import { BAD_USAGE } from "../entry/command-line/messages.js";
import type { Finish } from "../library.js";
import { CommandError } from "./errors.js";
import { printResult } from "./terminal.js";

export function finishFor(invocation: Invocation): Finish {
  const startTime = performance.now();
  return (core, compilation) => new ComponentDriver(invocation, core, compilation).finish(startTime);
}

class ComponentDriver extends Driver {
  constructor(
    invocation: Invocation,
    private readonly core: Core,
    private readonly compilation: Compilation,
  ) {
    super(invocation);
  }

  now(): number {
    return performance.now();
  }

  protected analyze(): number {
    return this.core.call(() => this.compilation.analyze());
  }

  protected findFunction(name: string): number {
    return this.core.call(() => this.compilation.findFunction(name));
  }

  protected step(functionIndex: number): string {
    return this.core.call(() => this.compilation.step(functionIndex));
  }

  protected dump(): string {
    return this.core.call(() => this.compilation.dump());
  }

  protected link(): void {
    this.core.call(() => this.compilation.link());
  }

  protected printOutput(text: string): void {
    printResult(text);
  }

  protected printError(text: string): void {
    console.error(text);
  }

  protected refuse(problem: string): void {
    throw new CommandError(problem, BAD_USAGE);
  }
}
