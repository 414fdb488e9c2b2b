// A script's runner, or one of its components, as a child process.

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Duplex, Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Ending } from "../wast/component-play.js";
import type { Channels } from "../wast/play.js";
import { type Channel, FIRST_THREAD_DESCRIPTOR, RunnerLost } from "../wast/runner.js";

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

export class RunnerProcess implements Channels {
  readonly main: Pipe;
  readonly threads: Pipe[];

  constructor(
    private readonly child: ChildProcess,
    secondsPerAnswer: number = SECONDS_PER_ANSWER,
  ) {
    const sockets = child.stdio.slice(FIRST_THREAD_DESCRIPTOR) as Duplex[];
    this.main = new Pipe(child.stdin as Writable, child.stdout as Readable, secondsPerAnswer);
    this.threads = sockets.map((socket) => new Pipe(socket, socket, secondsPerAnswer));
    child.on("close", (code, signal) => {
      for (const pipe of [this.main, ...this.threads])
        pipe.end(signal ? `crashed with ${signal}` : `exited with ${code}`);
    });
  }

  stop(): void {
    this.child.kill("SIGKILL");
  }
}

class Pipe implements Channel {
  private received: Buffer = Buffer.alloc(0);
  private ending: string | undefined;
  private wake: () => void = () => {};

  constructor(
    private readonly input: Writable,
    output: Readable,
    private readonly secondsPerAnswer: number,
  ) {
    // A write fails only when the runner has died, which the next read reports.
    input.on("error", () => {});
    output.on("data", (chunk: Buffer) => {
      this.received = Buffer.concat([this.received, chunk]);
      this.wake();
    });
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

  end(reason: string): void {
    this.ending ??= reason;
    this.wake();
  }
}
