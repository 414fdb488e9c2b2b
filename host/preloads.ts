// The modules of the `preload` option, which the component takes whole and in the binary format.

import { PRELOAD_TOO_LARGE } from "./entry/command-line/messages.js";
import { GyreError } from "./error.js";
import type { CompileOptions } from "./options.js";
import { concatenate, type Source } from "./source.js";
import { MOST_LIST_BYTES } from "./support/list-limit.js";
import { printable } from "./support/text/printable.js";

export type Preload = [name: string, module: Uint8Array];

export async function readPreload(binaryChunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of binaryChunks) {
    size += chunk.length;
    if (size > MOST_LIST_BYTES) throw new GyreError({ kind: "limit", message: PRELOAD_TOO_LARGE });
    chunks.push(concatenate([chunk]));
  }
  return concatenate(chunks);
}

/** The same options, with `preload` as a list of `Preload`. */
export async function withPreloadsRead(
  options: CompileOptions,
  binaryChunks: (source: Source) => AsyncIterable<Uint8Array>,
): Promise<CompileOptions> {
  if (options.preload === undefined || options.preload === null) return options;
  const preload: Preload[] = [];
  for (const [name, source] of entriesOf(options.preload)) {
    const module = await readPreload(binaryChunks(source)).catch((error: unknown) => {
      if (!(error instanceof GyreError)) throw error;
      throw new GyreError({ kind: error.kind, message: printable(`preload "${name}": ${error.message}`) });
    });
    preload.push([name, module]);
  }
  return { ...options, preload };
}

function entriesOf(preload: NonNullable<CompileOptions["preload"]>): (readonly [string, Source])[] {
  if (Object(preload) === preload) {
    const entries = Symbol.iterator in preload ? [...preload] : Object.entries(preload);
    if (entries.every((entry) => Array.isArray(entry) && typeof entry[0] === "string")) return entries;
  }
  throw new GyreError({ kind: "usage", message: "preload must map each name to a module, as in { engine: bytes }" });
}
