// The web's two functions, which take a module from a `Response`.

import type { Imports } from "./imports.js";
import { type InstanceOptions, type Instantiated, instantiate } from "./instance.js";
import { compile, type Module } from "./module.js";
import type { ModuleOptions } from "./options.js";

/** As much of a `Response` as a user's project is sure to have types for. */
export type ResponseSource =
  { arrayBuffer(): Promise<ArrayBuffer> } | PromiseLike<{ arrayBuffer(): Promise<ArrayBuffer> }>;

export async function compileStreaming(source: ResponseSource, ...[options]: [ModuleOptions?]): Promise<Module> {
  return compile(await bodyOf(source), options);
}

export async function instantiateStreaming(
  source: ResponseSource,
  ...[imports, options]: [Imports?, (ModuleOptions & InstanceOptions)?]
): Promise<Instantiated> {
  return instantiate(await bodyOf(source), imports, options);
}

async function bodyOf(source: ResponseSource): Promise<ArrayBuffer> {
  const response = await source;
  if (!(response instanceof Response)) throw new TypeError("expected a Response, or a promise of one");
  if (response.headers.get("Content-Type")?.toLowerCase() !== "application/wasm") {
    throw new TypeError("the response's Content-Type must be application/wasm");
  }
  if (!response.ok) throw new TypeError(`the response has the status ${response.status}`);
  return response.arrayBuffer();
}
