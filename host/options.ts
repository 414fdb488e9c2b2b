import type { Options } from "./component/interfaces/gyre-compiler-compiler.js";
import type { Core } from "./core.js";

/** What an executable may reach is fixed here, and is nothing by default. */
export interface CompileOptions {
  /** `x86_64-linux` or `aarch64-linux`. The default is the host's architecture where it is known, or else the first. */
  target?: string;
  /** 0, 1 or 2, the default. */
  optimizationLevel?: number;
  /** A relative `host` path is resolved at launch. The guest knows it as `guest`, by default the same path. */
  directories?: readonly { host: string; guest?: string }[];
  /** A variable whose value is null is read at launch. */
  env?: Readonly<Record<string, string | null>>;
  /** Passes on the whole environment that the executable is launched with. */
  inheritEnv?: boolean;
  /** Runs the graph verifier and the allocation checker on every function. */
  verify?: boolean;
}

/** Lends `use` the component's form of `options`. */
export function withOptions<T>(core: Core, options: CompileOptions, use: (resource: Options) => T): T {
  const resource = core.call(() => new core.compiler.Options());
  try {
    return core.call(() => {
      if (options.target !== undefined) resource.setTarget(options.target);
      if (options.optimizationLevel !== undefined) resource.setOptimizationLevel(options.optimizationLevel);
      for (const { host, guest = host } of options.directories ?? []) resource.addDirectory(host, guest);
      for (const [name, value] of Object.entries(options.env ?? {})) resource.addVariable(name, value ?? undefined);
      if (options.inheritEnv) resource.setInheritEnvironment(true);
      if (options.verify) resource.setVerification(true);
      return use(resource);
    });
  } finally {
    core.drop(resource);
  }
}
