// Hands the library's options to the component, as the table of flags says.

import type { Options } from "./component/interfaces/gyre-compiler-compiler.js";
import type { Core } from "./core.js";
import { isEmbeddedDirectory, passEmbeddedFiles } from "./embedded-files.js";
import { allFlags, Kind } from "./entry/command-line/flags.js";
import { EMITTED_KINDS } from "./entry/command-line/outputs.js";
import { GyreError } from "./error.js";
import type { OptionValues } from "./option-values.js";
import type { CompileOptions } from "./options.js";
import type { Preload } from "./preloads.js";
import { MOST_LIST_BYTES } from "./support/list-limit.js";
import { printable } from "./support/text/printable.js";

interface Passing<T> {
  /** Ends "NAME must be ...". */
  expected: string;
  /** The bindings would round a number silently, and make nonsense of any other wrong type. */
  accepts(value: T): boolean;
  /** `set` calls the option's setter. */
  pass(value: T, set: (...args: unknown[]) => void, resource: Options): void;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isCount = (value: number): boolean => typeof value === "number" && value >>> 0 === value;
const isListOf = <T>(list: readonly T[], accepts: (item: T) => boolean): boolean =>
  Array.isArray(list) && list.every(accepts);

const LIMIT: Passing<number> = {
  expected: "a whole number",
  accepts: (limit) => Number.isSafeInteger(limit) && limit >= 0,
  pass: (limit, set) => set(BigInt(limit)),
};

const TEXTS: Passing<readonly string[]> = {
  expected: "a list of strings",
  accepts: (texts) => isListOf(texts, isText),
  pass(texts, set) {
    for (const text of texts) set(text);
  },
};

const PASSING: { [K in keyof OptionValues]: Passing<OptionValues[K]> } = {
  Switch: { expected: "a boolean", accepts: () => true, pass: (value, set) => set(Boolean(value)) },
  Consent: { expected: "a boolean", accepts: () => true, pass: (value, set) => set(value === true) },
  Text: { expected: "a string", accepts: isText, pass: (text, set) => set(text) },
  Names: TEXTS,
  Networks: TEXTS,
  Emit: {
    expected: `one of ${EMITTED_KINDS.join(", ")}`,
    accepts: (kind) => EMITTED_KINDS.includes(kind),
    pass: (kind, set) => set(kind),
  },
  Level: { expected: "0, 1 or 2", accepts: isCount, pass: (level, set) => set(level) },
  Time: LIMIT,
  Size: LIMIT,
  ImportMode: {
    expected: '"error" or "trap"',
    accepts: (mode) => mode === "error" || mode === "trap",
    pass: (mode, set) => set(mode === "trap"),
  },
  Directories: {
    expected: 'a list like [{ host: ".", guest: "/" }]',
    accepts: (directories) => isListOf(directories, (entry) => isText(entry?.host) && isText(entry.guest ?? "")),
    pass(directories, _set, resource) {
      for (const { host, guest, readOnly } of directories) {
        resource[readOnly ? "addReadOnlyDirectory" : "addDirectory"](host, guest ?? host);
      }
    },
  },
  Embedded: {
    expected: 'a list like [{ guest: "/data", files: { "a/b.txt": bytes, c: { link: "a" }, d: { directory: true } } }]',
    accepts: (directories) => isListOf(directories, isEmbeddedDirectory),
    pass(directories, set, resource) {
      for (const { guest, files } of directories) {
        set(guest);
        passEmbeddedFiles(files, resource);
      }
    },
  },
  Variables: {
    expected: "an object that maps each name to a string, or to null",
    accepts: (variables) => Object.values(variables).every((value) => isText(value ?? "")),
    pass(variables, set) {
      for (const [name, value] of Object.entries(variables)) set(name, value ?? undefined);
    },
  },
  Modules: {
    expected: "a list of names with binary modules",
    accepts: (modules) => isListOf(modules as Preload[], ([, module]) => module instanceof Uint8Array),
    pass(modules, set) {
      for (const [name, module] of modules as Preload[]) set(name, module);
    },
  },
  File: {
    expected: "a Uint8Array of less than 256 MiB",
    accepts: (content) => content instanceof Uint8Array && content.length <= MOST_LIST_BYTES,
    pass: (content, set) => set(content),
  },
  Entry: {
    expected: 'like { name: "f", args: ["1"] }',
    accepts: ({ name, args = [] }) => isText(name) && isListOf(args, isText),
    pass({ name, args = [] }, set, resource) {
      set(name);
      for (const text of args) resource.addEntryArgument(text);
    },
  },
  OsrEntries: {
    expected: 'a list like [{ name: "resume", function: "main", loop: 0 }]',
    accepts: (entries) => isListOf(entries, (entry) => isText(entry?.name) && isCount(entry.loop)),
    pass(entries, set) {
      for (const entry of entries) set(entry.name, `${entry.function}`, entry.loop);
    },
  },
};

const FLAGS_BY_OPTION = new Map(allFlags(false, []).flatMap((flag) => (flag.option ? [[flag.option, flag]] : [])));

/** Lends `use` the component's form of `options`, whose preloads have been read. */
export function withOptions<T>(core: Core, options: CompileOptions, use: (resource: Options) => T): T {
  const steps = Object.entries(options).map(([name, value]) => stepFor(name, value));
  const resource = core.call(() => new core.compiler.Options());
  try {
    return core.call(() => {
      for (const step of steps) step?.(resource);
      return use(resource);
    });
  } finally {
    core.drop(resource);
  }
}

/** Checks an option, and gives what sets it. */
function stepFor(name: string, value: unknown): ((resource: Options) => void) | undefined {
  const flag = FLAGS_BY_OPTION.get(name);
  if (!flag) throw badOption(`there is no option "${name}"; choose among ${[...FLAGS_BY_OPTION.keys()].join(", ")}`);
  if (value === undefined || value === null) return undefined;
  const { expected, accepts, pass }: Passing<unknown> = PASSING[Kind[flag.kind] as keyof OptionValues];
  if (!accepts(value)) throw badOption(`${name} must be ${expected}`);
  return (resource) => pass(value, (...args) => Reflect.get(resource, flag.setter).apply(resource, args), resource);
}

function badOption(message: string): GyreError {
  return new GyreError({ kind: "usage", message: printable(message) });
}
