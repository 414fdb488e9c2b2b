// What every output of a component starts with.

import { ComponentFile } from "../../frontend/component/component";
import { Instantiator } from "../../frontend/component/instantiate/instantiator";
import { Instances } from "../../frontend/component/instantiate/items";
import { Module } from "../../frontend/wasm/module/module";
import { PathStyle } from "../../model/abi/grants";
import { Options } from "../../model/options";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { pathStyleOf } from "../interface/path-style";
import { WasiHost } from "./wasi-host";

/** A component that has been fused into one module. */
export class ClosedComponent {
  readonly usesWasi: bool;
  readonly opensFiles: bool;

  constructor(
    readonly module: Module,
    host: WasiHost,
    readonly pathStyle: PathStyle,
  ) {
    this.usesWasi = host.usesWasi;
    this.opensFiles = host.opensFiles;
  }
}

/** Fills `instances`. The component's modules have valid bodies. */
export function instantiate(file: ComponentFile, instances: Instances, host: WasiHost, options: Options): void {
  if (options.preloads.length > 0)
    fail(FailureKind.Unlinkable, "a component imports no modules by name; leave out --preload");
  if (options.osrRequests.length > 0) fail(FailureKind.Unlinkable, "only a module's library can have OSR entries");
  if (!hasFailed()) new Instantiator(file, instances).run(host);
}

/** That of wasi-libc, unless a module behind the adapter from preview 1 has another. */
export function pathStyleAmong(modules: Module[]): PathStyle {
  for (let i = 0; i < modules.length; i++) {
    const style = pathStyleOf(modules[i]);
    if (style === PathStyle.Exact || style === PathStyle.Absolute) return style;
  }
  return PathStyle.Blurred;
}
