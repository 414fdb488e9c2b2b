// The examples for C, and an image for that of a library in a sandbox.

import { existsSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { expect } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { commandLinePath, demand, HOST, requireTool, run, temporaryDirectory } from "../../support";
import { compilerFor, SILENT_SUCCESS } from "./toolchain";

export function requireDecoder(): boolean {
  return requireTool("clang-19") && demand(existsSync("/usr/include/stb/stb_image.h"), "libstb-dev");
}

/** Returns a directory with decoder.wasm and to-ppm. */
export function buildDecoder(target: string = HOST): Promise<string> {
  return buildExample("c", target);
}

/** Runs the `build.sh` of a folder of examples/ in a new directory, and returns that. */
export async function buildExample(name: string, target: string): Promise<string> {
  const cwd = temporaryDirectory();
  const gyre = `${process.execPath} ${await commandLinePath()}`;
  const env = { ...process.env, GYRE: gyre, TARGET: target, CC: compilerFor(target) };
  expect(run(fromRoot(`examples/${name}/build.sh`), [], { cwd, env })).toMatchObject(SILENT_SUCCESS);
  return cwd;
}

/** `pixels` has three bytes for each. */
export function pngOf(width: number, height: number, pixels: Buffer): Buffer {
  const word = (value: number) => Buffer.from([value >>> 24, value >> 16, value >> 8, value]);
  const chunk = (name: string, content: Buffer) => {
    const named = Buffer.concat([Buffer.from(name), content]);
    return Buffer.concat([word(content.length), named, word(crc32(named))]);
  };
  const unfiltered = Buffer.from([0]);
  const rows = [];
  for (let at = 0; at < pixels.length; at += 3 * width) rows.push(unfiltered, pixels.subarray(at, at + 3 * width));
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
