// Takes a compilation from the end of its input to its output, with the dumps and timings that the flags ask for.

import { Invocation } from "./invocation";
import { Timings } from "./timings";

/** Each command line supplies the compilation's calls, which do not return if they fail. */
export abstract class Driver {
  constructor(protected readonly invocation: Invocation) {}

  /** In milliseconds. */
  abstract now(): f64;
  protected abstract analyze(): i32;
  protected abstract findFunction(name: string): i32;
  protected abstract step(functionIndex: i32): string;
  protected abstract dump(): string;
  protected abstract link(): void;
  protected abstract printOutput(text: string): void;
  protected abstract printError(text: string): void;
  /** Does not return. */
  protected abstract refuse(problem: string): void;

  /** `startTime`: when reading the input began. */
  finish(startTime: f64): void {
    const invocation = this.invocation;
    const showsTimings = invocation.has("--timings");
    const timings = new Timings();
    const functionCount = this.analyze();
    timings.addPhase("read", this.now() - startTime);
    if (invocation.has("--dump-func")) this.dumpFunction(this.findFunction(invocation.textOf("--dump-func")));
    for (let i = 0; showsTimings && i < functionCount; i++) this.timeFunction(i, timings);
    const linkTime = this.now();
    this.link();
    timings.addPhase("link", this.now() - linkTime);
    if (showsTimings) this.printError(timings.table());
  }

  private dumpFunction(functionIndex: i32): void {
    const wanted = this.invocation.textsOf("--dump-after");
    const passes: string[] = [];
    const texts: string[] = [];
    for (let pass = this.step(functionIndex); pass !== ""; pass = this.step(functionIndex)) {
      passes.push(pass);
      if (!wanted.includes(pass) && !wanted.includes("all")) continue;
      texts.push(`# function ${functionIndex} after ${pass}\n${this.dump().trimEnd()}`);
    }
    for (let i = 0; i < wanted.length; i++) {
      if (wanted[i] === "all" || passes.includes(wanted[i])) continue;
      this.refuse(`no pass "${wanted[i]}" runs; choose all, or among ${passes.join(", ")}`);
    }
    this.printOutput(texts.join("\n\n"));
  }

  private timeFunction(functionIndex: i32, timings: Timings): void {
    for (let isOver = false; !isOver; ) {
      const before = this.now();
      const pass = this.step(functionIndex);
      const elapsed = this.now() - before;
      isOver = pass === "";
      if (isOver) timings.addEmptyStep(elapsed);
      else timings.addStep(pass, elapsed);
    }
  }
}
