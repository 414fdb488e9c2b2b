// Makes a component the one module of a library, whose exports are the functions that its header declares.

import { CanonFunctions } from "../../frontend/component/abi/canon-functions";
import { Glue } from "../../frontend/component/abi/glue";
import { closeComponent } from "../../frontend/component/closing";
import { ComponentFile } from "../../frontend/component/component";
import { Instances } from "../../frontend/component/instantiate/items";
import { Module } from "../../frontend/wasm/module/module";
import { ImportSlot } from "../../link/descriptors/component-descriptor";
import { Declarations } from "../../link/formats/header/component/declarations";
import { declareComponent } from "../../link/formats/header/component/header";
import { PathStyle } from "../../model/abi/grants";
import { Options, OutputKind } from "../../model/options";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { ClosedComponent, instantiate, pathStyleAmong } from "./closed-component";
import { LibraryHost } from "./library-host";

export class ComponentLibrary extends ClosedComponent {
  readonly slots: ImportSlot[];

  constructor(
    module: Module,
    host: LibraryHost,
    pathStyle: PathStyle,
    /** Its entries are the module's exports, in their order. */
    readonly declarations: Declarations,
  ) {
    super(module, host, pathStyle);
    this.slots = host.slots;
  }
}

/** The component's modules have valid bodies. Null on failure. */
export function closeLibrary(file: ComponentFile, runtime: Module, options: Options): ClosedComponent | null {
  if (options.output === OutputKind.Raw)
    fail(FailureKind.Unsupported, "raw code has no header, without which a component cannot be called; emit obj or so");
  const instances = new Instances();
  const host = new LibraryHost(instances, runtime, options.trapsUnknownImports, file.budget);
  instantiate(file, instances, host, options);
  if (hasFailed()) return null;

  const declarations = declareComponent(instances, host.slots.length, options, file.budget);
  const glue = new Glue(instances, runtime, new CanonFunctions(), file.budget);
  const entries = declarations.entries;
  for (let i = 0; i < entries.length && !hasFailed(); i++)
    glue.module.addExport(i.toString(), entries[i].functionIn(glue));
  const module = !hasFailed() ? closeComponent(glue) : null;
  return module ? new ComponentLibrary(module, host, pathStyleAmong(file.modules), declarations) : null;
}
