// Hands the library's options to the component.

import type { Options } from "./component/interfaces/gyre-compiler-compiler.js";
import type { Core } from "./core.js";
import { EMITTED_KINDS } from "./entry/command-line/outputs.js";
import { GyreError } from "./error.js";
import type { CompileOptions } from "./options.js";
import type { Preload } from "./preloads.js";
import { printable } from "./support/text/printable.js";

const OPTION_NAMES: Record<keyof CompileOptions, true> = {
  target: true,
  emit: true,
  optimizationLevel: true,
  disable: true,
  directories: true,
  env: true,
  inheritEnv: true,
  timeoutMilliseconds: true,
  maxMemoryBytes: true,
  prefix: true,
  guardRegions: true,
  compactMemories: true,
  interruptible: true,
  unknownImports: true,
  trustTrees: true,
  preload: true,
  invoke: true,
  osrEntries: true,
  verify: true,
};

/** Lends `use` the component's form of `options`, whose preloads have been read. */
export function withOptions<T>(core: Core, options: CompileOptions, use: (resource: Options) => T): T {
  checkTypes(options);
  const resource = core.call(() => new core.compiler.Options());
  try {
    return core.call(() => {
      if (options.target !== undefined) resource.setTarget(options.target);
      if (options.emit !== undefined) resource.setEmit(options.emit);
      if (options.optimizationLevel !== undefined) resource.setOptimizationLevel(options.optimizationLevel);
      for (const name of options.disable ?? []) resource.disableOptimization(name);
      for (const { host, guest, readOnly } of options.directories ?? []) {
        resource[readOnly ? "addReadOnlyDirectory" : "addDirectory"](host, guest ?? host);
      }
      for (const [name, value] of Object.entries(options.env ?? {})) resource.addVariable(name, value ?? undefined);
      if (options.inheritEnv) resource.setInheritEnvironment(true);
      if (options.timeoutMilliseconds) resource.setTimeout(BigInt(options.timeoutMilliseconds));
      if (options.maxMemoryBytes) resource.setMaxMemory(BigInt(options.maxMemoryBytes));
      if (options.prefix !== undefined) resource.setPrefix(options.prefix);
      if (options.guardRegions) resource.setGuardRegions(true);
      if (options.compactMemories) resource.setCompactMemories(true);
      if (options.interruptible) resource.setInterruptible(true);
      if (options.unknownImports === "trap") resource.setTrapUnknownImports(true);
      if (options.trustTrees === true) resource.setTrustTrees(true);
      for (const [name, module] of (options.preload ?? []) as Preload[]) resource.addPreload(name, module);
      if (options.invoke) resource.setEntry(options.invoke.name);
      for (const text of options.invoke?.args ?? []) resource.addEntryArgument(text);
      for (const entry of options.osrEntries ?? []) resource.addOsrEntry(entry.name, `${entry.function}`, entry.loop);
      if (options.verify) resource.setVerification(true);
      return use(resource);
    });
  } finally {
    core.drop(resource);
  }
}

/** The bindings would round a number silently, and throw what looks like a trap for any other wrong type. */
function checkTypes(options: CompileOptions): void {
  const { target = "", optimizationLevel: level = 0, disable = [], directories = [], env = {} } = options;
  const { name, args = [] } = options.invoke ?? { name: "" };
  const isText = (value: unknown): boolean => typeof value === "string";
  const demand = (holds: boolean, message: string): void => {
    if (!holds) throw new GyreError({ kind: "usage", message: printable(message) });
  };
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(OPTION_NAMES, key));
  demand(
    unknown === undefined,
    `there is no option "${unknown}"; choose among ${Object.keys(OPTION_NAMES).join(", ")}`,
  );
  demand(isText(target), 'target must be a string, such as "x86_64-linux"');
  demand(EMITTED_KINDS.includes(options.emit ?? "exe"), `emit must be one of ${EMITTED_KINDS.join(", ")}`);
  demand(["error", "trap"].includes(options.unknownImports ?? "error"), 'unknownImports must be "error" or "trap"');
  demand(isText(name) && Array.isArray(args) && args.every(isText), 'invoke must be like { name: "f", args: ["1"] }');
  demand(isText(options.prefix ?? ""), "prefix must be a string");
  for (const key of ["timeoutMilliseconds", "maxMemoryBytes"] as const) {
    const limit = options[key] ?? 0;
    demand(Number.isSafeInteger(limit) && limit >= 0, `${key} must be a whole number`);
  }
  demand(level >>> 0 === level, "optimizationLevel must be 0, 1 or 2");
  demand(Array.isArray(disable) && disable.every(isText), 'disable must be a list like ["inlining"]');
  demand(
    Array.isArray(directories) && directories.every((entry) => isText(entry?.host) && isText(entry.guest ?? "")),
    'directories must be a list like [{ host: ".", guest: "/" }]',
  );
  const { osrEntries = [] } = options;
  demand(
    Array.isArray(osrEntries) && osrEntries.every((entry) => isText(entry?.name) && entry.loop >>> 0 === entry.loop),
    'osrEntries must be a list like [{ name: "resume", function: "main", loop: 0 }]',
  );
  demand(
    Object.values(env).every((value) => isText(value ?? "")),
    "env must map each name to a string, or to null",
  );
}
