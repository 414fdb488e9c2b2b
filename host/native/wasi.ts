// Lays out a `gyre_wasi` on the guests' stack.

import { GyreError } from "../error.js";
import type { Address, Bridge } from "./bridge.js";
import { checkOptionNames } from "./options.js";

/** What Gyre's own WASI lets a guest reach, besides the standard streams. */
export interface WasiOptions {
  /** The program's name comes first. */
  args?: readonly string[];
  env?: Readonly<Record<string, string>>;
  directories?: readonly { host: string; guest?: string; readOnly?: boolean }[];
  /** This process's descriptors for the guest's standard streams; -1 for none. */
  streams?: readonly [input: number, output: number, error: number];
}

/** The caller puts the stack's top back. */
export function pushWasi(bridge: Bridge, options: WasiOptions): Address {
  checkOptionNames(options, ["args", "env", "directories", "streams"]);
  const { args = [], env = {}, directories = [], streams = [0, 1, 2] } = options;
  if (streams.length !== 3 || !streams.every((stream) => (stream | 0) === stream))
    throw usage("streams must be three descriptors");
  const push = (bytes: Uint8Array): Address => bridge.stackAddress + bridge.pushBytes(bytes);
  const pushWords = (words: number[]): Address => push(new Uint8Array(BigInt64Array.from(words, BigInt).buffer));
  const pushText = (text: string): Address => {
    if (typeof text !== "string" || text.includes("\0")) throw usage("its texts must be strings with no zero byte");
    return push(new TextEncoder().encode(`${text}\0`));
  };
  return pushWords([
    pushWords([...args.map(pushText), 0]),
    pushWords([...Object.entries(env).map(([name, value]) => pushText(`${name}=${value}`)), 0]),
    pushWords(
      directories.flatMap(({ host, guest = host, readOnly }) => [pushText(host), pushText(guest), readOnly ? 1 : 0]),
    ),
    directories.length,
    push(new Uint8Array(Int32Array.from(streams).buffer)),
  ]);
}

function usage(problem: string): GyreError {
  return new GyreError({ kind: "usage", message: `in the option wasi: ${problem}` });
}
