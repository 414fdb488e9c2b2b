// A module's text and settings in a URL's fragment, which browsers send to no server: JSON, deflated, in base64.

import { count, grouped } from "../viewer/words.js";
import { isSettings, type Settings } from "./settings.js";

export const LINK_PREFIX = "#module=";
/** Of the JSON. It keeps links within what browsers take, and a hostile one from unpacking to gigabytes. */
const MOST_BYTES = 65_536;
const LIMIT = `a link carries at most ${grouped(MOST_BYTES)} bytes of text and options`;

export interface Shared {
  text: string;
  settings: Settings;
}

export async function fragmentFor({ text, settings }: Shared): Promise<string> {
  const json = new Blob([JSON.stringify({ text, settings })]);
  if (json.size > MOST_BYTES) throw new Error(`${LIMIT}, and this one would need ${count(json.size, "byte")}`);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte));
  return LINK_PREFIX + btoa(letters.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function readFragment(fragment: string): Promise<Shared> {
  let size = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.terminate();
      else output.enqueue(chunk);
    },
  });
  try {
    const letters = atob(fragment.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]);
    const json = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limiter);
    const { text, settings }: Record<string, unknown> = await new Response(json).json();
    if (size <= MOST_BYTES && typeof text === "string" && isSettings(settings)) return { text, settings };
  } catch {
    // Each decoder has words of its own for the same damage.
  }
  throw new Error(size > MOST_BYTES ? LIMIT : "it is cut short or damaged");
}
