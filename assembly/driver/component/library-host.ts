// Meets the imports of a component's library: with WASI where that can, and else with what the embedder will supply.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { Callback, EmbedderResource, Item } from "../../frontend/component/instantiate/items";
import { Type } from "../../frontend/component/types/type";
import { checkLimit } from "../../frontend/wasm/module/limits";
import { ImportSlot } from "../../link/descriptors/component-descriptor";
import { NOWHERE } from "../../support/failure";
import { Lack, WasiHost } from "./wasi-host";

/** The glue calls it as a core function, which may have 1,000, with three more. */
const MAX_CALLBACK_PARAMETERS: u32 = 997;

export class LibraryHost extends WasiHost {
  readonly slots: ImportSlot[] = [];

  protected get outputName(): string {
    return "a library";
  }

  protected otherFunction(type: Type, title: string, _lack: Lack): Item {
    checkLimit(type.parameters.children.length, MAX_CALLBACK_PARAMETERS, "parameters in a callback", NOWHERE);
    const isOptional = this.trapsUnknownImports;
    return new Callback(type, title, this.slots.push(new ImportSlot(title, isOptional)) - 1, isOptional);
  }

  protected otherResource(title: string, _lack: Lack): Type {
    const index = this.slots.push(new ImportSlot(title, true)) - 1;
    return new EmbedderResource(this.instances.nextResourceNumber(), RuntimeFunction.embedderDropObject, index);
  }
}
