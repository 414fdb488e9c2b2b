// A script's runner, or one of its components, as a child process.

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Ending } from "../wast/component-play.js";
import type { Channels } from "../wast/play.js";
import { type Channel, FIRST_SCRIPT_THREAD, RunnerLost } from "../wast/runner.js";

/** Wrong code may loop forever, and the other scripts should still run. */
const SECONDS_PER_ANSWER = 60;
/** Each answer comes behind its thread's number and its size. */
const FRAME_BYTES = 8;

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

/** All its threads share its standard input and output: see assembly/runtime/script/protocol.ts. */
export class RunnerProcess implements Channels {
  readonly main: Channel;
  private readonly channels = new Map<number, ThreadChannel>();
  private undelivered: Buffer = Buffer.alloc(0);
  private ending: string | undefined;

  constructor(
    private readonly child: ChildProcess,
    private readonly secondsPerAnswer: number = SECONDS_PER_ANSWER,
  ) {
    this.main = this.channelOf(0);
    // A write fails only when the runner has died, which the next read reports.
    child.stdin?.on("error", () => {});
    child.stdout?.on("data", (chunk: Buffer) => this.deliver(chunk));
    child.on("close", (code, signal) => this.end(signal ? `crashed with ${signal}` : `exited with ${code}`));
  }

  ofThread(index: number): Channel {
    return this.channelOf(FIRST_SCRIPT_THREAD + index);
  }

  stop(): void {
    this.child.kill("SIGKILL");
  }

  private channelOf(thread: number): ThreadChannel {
    const channel =
      this.channels.get(thread) ?? new ThreadChannel(thread, this.child.stdin as Writable, this.secondsPerAnswer);
    this.channels.set(thread, channel);
    if (this.ending) channel.end(this.ending);
    return channel;
  }

  private deliver(chunk: Buffer): void {
    let bytes = Buffer.concat([this.undelivered, chunk]);
    while (bytes.length >= FRAME_BYTES) {
      const channel = this.channels.get(bytes.readUInt32LE(0));
      const end = FRAME_BYTES + bytes.readUInt32LE(4);
      if (!channel) this.end("answered for a thread that it does not have");
      if (!channel || bytes.length < end) break;
      channel.receive(bytes.subarray(FRAME_BYTES, end));
      bytes = bytes.subarray(end);
    }
    this.undelivered = bytes;
  }

  private end(reason: string): void {
    this.ending ??= reason;
    for (const channel of this.channels.values()) channel.end(reason);
  }
}

class ThreadChannel implements Channel {
  private received: Buffer = Buffer.alloc(0);
  private ending: string | undefined;
  private wake: () => void = () => {};

  constructor(
    private readonly thread: number,
    private readonly input: Writable,
    private readonly secondsPerAnswer: number,
  ) {}

  write(command: Uint8Array): void {
    const addressee = Buffer.alloc(4);
    addressee.writeUInt32LE(this.thread);
    this.input.write(Buffer.concat([addressee, command]));
  }

  receive(answer: Buffer): void {
    this.received = Buffer.concat([this.received, answer]);
    this.wake();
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
