// Drives a compilation in the WASI command.

import { Inspection } from "../../inspect/inspection";
import { Driver } from "../command-line/driver";
import { Invocation } from "../command-line/invocation";
import { BAD_USAGE } from "../command-line/messages";
import { printLine, printResult, quit, quitIfFailed } from "./process";
import { clock_time_get, STANDARD_ERROR } from "./wasi_snapshot_preview1";

const MONOTONIC_CLOCK: u32 = 1;
const NANOSECONDS: usize = memory.data(8, 8);

export class CommandDriver extends Driver {
  private readonly readsClock: bool;

  constructor(
    invocation: Invocation,
    private readonly compilation: Inspection,
  ) {
    super(invocation);
    this.readsClock = invocation.has("--timings");
  }

  now(): f64 {
    if (this.readsClock) clock_time_get(MONOTONIC_CLOCK, 1, NANOSECONDS);
    return (load<u64>(NANOSECONDS) as f64) / 1e6;
  }

  protected analyze(): i32 {
    return this.checked(this.compilation.analyze());
  }

  protected findFunction(name: string): i32 {
    return this.checked(this.compilation.findFunction(name));
  }

  protected step(functionIndex: i32): string {
    return this.checked(this.compilation.step(functionIndex));
  }

  protected dump(): string {
    return this.checked(this.compilation.dump());
  }

  protected link(): void {
    this.checked(this.compilation.link());
  }

  protected printOutput(text: string): void {
    printResult(text);
  }

  protected printError(text: string): void {
    printLine(STANDARD_ERROR, text);
  }

  protected refuse(problem: string): void {
    quit(problem, BAD_USAGE);
  }

  private checked<T>(result: T): T {
    quitIfFailed(this.invocation.operands[0], this.compilation.module);
    return result;
  }
}
