// A parsed command line, in the library's terms.

import { Kind } from "../entry/command-line/flags.js";
import type { Invocation } from "../entry/command-line/invocation.js";
import type { Setting } from "../entry/command-line/settings.js";
import type { CompileOptions } from "../options.js";
import { readPreload } from "../preloads.js";
import { library } from "../self-compiled/library.js";
import { readEmbedded } from "./embedding.js";
import { blameInput } from "./errors.js";
import { readInput, readProfile } from "./input.js";

export interface Job {
  operands: [input: string, ...rest: string[]];
  output: string;
  options: CompileOptions;
  invocation: Invocation;
}

/** The files that flags name, by path. Modules are in their binary form. */
type Files = ReadonlyMap<string | null, Uint8Array>;

export function jobOf(invocation: Invocation, files: Files = new Map()): Job {
  const { operands, settings, output } = invocation;
  const options: Record<string, unknown> = {};
  for (const { option } of settings.map(({ flag }) => flag)) {
    if (!option || option in options) continue;
    const own = settings.filter(({ flag }) => flag.option === option);
    options[option] = optionValue(own, operands, files);
  }
  return { operands: operands as Job["operands"], output, options, invocation };
}

export async function readFiles(invocation: Invocation): Promise<Files> {
  const files = new Map<string, Uint8Array>();
  for (const path of invocation.textsOf("--profile-use")) files.set(path, await readProfile(path));
  for (const path of new Set(invocation.modulePaths.slice(1))) {
    try {
      files.set(path, await readPreload(library.binaryChunks(readInput(path))));
    } catch (error) {
      throw blameInput(error, path);
    }
  }
  return files;
}

/** `settings` are those of one option, and at least one. */
function optionValue(settings: Setting[], operands: string[], files: Files): unknown {
  const { flag, text, amount } = settings[0] as Setting;
  switch (flag.kind) {
    case Kind.Switch:
    case Kind.Consent:
      return true;
    case Kind.Level:
    case Kind.Time:
    case Kind.Size:
      return amount;
    case Kind.Names:
    case Kind.Networks:
      return settings.map((each) => each.text);
    case Kind.Directories:
      return settings.map((each) => ({
        host: each.text,
        guest: each.second,
        readOnly: each.flag.setter !== "addDirectory",
      }));
    case Kind.Embedded:
      return readEmbedded(settings);
    case Kind.Variables:
      return Object.fromEntries(settings.map((each) => [each.text, each.second]));
    case Kind.Modules:
      return settings.map((each) => [each.text, files.get(each.second)]);
    case Kind.File:
      return files.get(text);
    case Kind.Entry:
      return { name: text, args: operands.slice(1) };
    default:
      return text;
  }
}
