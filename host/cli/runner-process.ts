// A script's runner, or one of its components, as a child process.

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Ending } from "../wast/component-play.js";
import { type Channel, RunnerLost } from "../wast/runner.js";

/** Wrong code may loop forever, and the other scripts should still run. */
const SECONDS_PER_ANSWER = 60;

export async function endingOf(child: ChildProcess): Promise<Ending> {
  const timer = setTimeout(() => child.kill("SIGKILL"), SECONDS_PER_ANSWER * 1000);
  const [[status], stdout, stderr] = await Promise.all([
    once(child, "close"),
    text(child.stdout as Readable),
    text(child.stderr as Readable),
  ]);
  clearTimeout(timer);
  return { status, stdout, stderr };
}

export class RunnerProcess implements Channel {
  private received: Buffer = Buffer.alloc(0);
  private ending: string | undefined;
  private wake: () => void = () => {};
  private readonly input: Writable;

  constructor(
    private readonly child: ChildProcess,
    private readonly secondsPerAnswer: number = SECONDS_PER_ANSWER,
  ) {
    this.input = child.stdin as Writable;
    // A write fails only when the runner has died, which the next read reports.
    this.input.on("error", () => {});
    (child.stdout as Readable).on("data", (chunk: Buffer) => {
      this.received = Buffer.concat([this.received, chunk]);
      this.wake();
    });
    child.on("close", (code, signal) => this.end(signal ? `crashed with ${signal}` : `exited with ${code}`));
  }

  write(bytes: Uint8Array): void {
    this.input.write(bytes);
  }

  async read(size: number): Promise<Uint8Array> {
    while (this.received.length < size) {
      if (this.ending) throw new RunnerLost(`the runner ${this.ending}`);
      await this.nextEvent();
    }
    const bytes = this.received.subarray(0, size);
    this.received = this.received.subarray(size);
    return bytes;
  }

  stop(): void {
    this.child.kill("SIGKILL");
  }

  private async nextEvent(): Promise<void> {
    const timer = setTimeout(
      () => this.end(`gave no answer in ${this.secondsPerAnswer} s`),
      this.secondsPerAnswer * 1000,
    );
    await new Promise<void>((resolve) => {
      this.wake = resolve;
    });
    clearTimeout(timer);
  }

  private end(reason: string): void {
    this.ending ??= reason;
    this.wake();
  }
}
