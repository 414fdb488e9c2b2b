// Makes calls of WASI through a puppet: see puppet-code.ts.

import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { listFunctions } from "./interfaces.js";
import {
  ARGUMENTS_OFFSET,
  coreTypeOf,
  PREVIEW1_CALLS,
  REPLY_HEAD_BYTES,
  REQUEST,
  REQUEST_HEAD_BYTES,
  RESULTS,
} from "./puppet-code.js";
import { load, lowerFlat, type Place, type Value } from "./values.js";

const FUNCTIONS = listFunctions();
const LARGEST_RESULT_BYTES = 128;
/** No call of a test or the fuzzer waits so long. */
const SECONDS_PER_REPLY = 60;

export interface Ending {
  status: number | null;
  stderr: string;
}

export class Puppet {
  readonly ended: Promise<Ending>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting: ((reply: Buffer | Error) => void)[] = [];
  private unread = Buffer.alloc(0);

  constructor([program = "", ...args]: string[], options: SpawnOptionsWithoutStdio = {}) {
    this.child = spawn(program, args, options);
    let stderr = "";
    this.child.stderr.on("data", (bytes) => {
      stderr += bytes;
    });
    this.child.stdout.on("data", (bytes) => this.takeReplies(bytes));
    // The call that was being sent fails below, with the cause.
    this.child.stdin.on("error", () => {});
    this.ended = once(this.child, "close").then(([status, signal]) => {
      for (const settle of this.waiting.splice(0))
        settle(new Error(`the guest ended with ${status ?? signal}: ${stderr}`));
      return { status, stderr };
    });
  }

  /** Lets it return from its entry. */
  finish(): Promise<Ending> {
    this.child.stdin.end();
    return this.ended;
  }

  kill(): void {
    this.child.kill("SIGKILL");
  }

  /** Of WASI 0.2, by a `WasiFunction`'s key. */
  async call(key: string, ...args: Value[]): Promise<Value> {
    const index = FUNCTIONS.findIndex((candidate) => candidate.key === key);
    const callee = FUNCTIONS[index];
    if (callee?.parameters.length !== args.length) throw new Error(`no function ${key} takes ${args.length} arguments`);
    const reply = await this.send(index, LARGEST_RESULT_BYTES, (place) => [
      ...callee.parameters.flatMap((type, i) => lowerFlat(type, args[i] ?? null, place)),
      BigInt(RESULTS),
    ]);
    const isFlat = coreTypeOf(callee).results.length > 0;
    return callee.result ? load(callee.result, reply, isFlat ? 8 : REPLY_HEAD_BYTES, RESULTS - REPLY_HEAD_BYTES) : null;
  }

  /** Gives the errno, and so many bytes from `RESULTS` on. */
  async callPreview1(
    name: string,
    resultBytes: number,
    lower: (place: Place) => (number | bigint)[],
  ): Promise<[number, Buffer]> {
    const reply = await this.send(Object.keys(PREVIEW1_CALLS).indexOf(name), resultBytes, (place) =>
      lower(place).map(BigInt),
    );
    return [reply.readUInt32LE(8), reply.subarray(REPLY_HEAD_BYTES)];
  }

  private send(index: number, resultBytes: number, lower: (place: Place) => bigint[]): Promise<Buffer> {
    const head = Buffer.alloc(REQUEST_HEAD_BYTES);
    const parts: Uint8Array[] = [head];
    let size = head.length;
    const words = lower((bytes) => {
      const address = REQUEST + size;
      const padding = Buffer.alloc(-bytes.length & 7);
      parts.push(bytes, padding);
      size += bytes.length + padding.length;
      return address;
    });
    for (const [i, number] of [size, index, resultBytes].entries()) head.writeUInt32LE(number, 4 * i);
    for (const [i, word] of words.entries()) head.writeBigUInt64LE(word, ARGUMENTS_OFFSET + 8 * i);
    this.child.stdin.write(Buffer.concat(parts));
    return new Promise((resolve, reject) => {
      if (this.child.stdout.closed) return reject(new Error("the guest has ended"));
      const watchdog = setTimeout(() => this.kill(), SECONDS_PER_REPLY * 1000);
      this.waiting.push((reply) => {
        clearTimeout(watchdog);
        if (reply instanceof Error) reject(reply);
        else resolve(reply);
      });
    });
  }

  private takeReplies(bytes: Buffer): void {
    this.unread = Buffer.concat([this.unread, bytes]);
    while (this.unread.length >= 4 && this.unread.length >= this.unread.readUInt32LE(0)) {
      const size = this.unread.readUInt32LE(0);
      this.waiting.shift()?.(this.unread.subarray(0, size));
      this.unread = this.unread.subarray(size);
    }
  }
}
