// The start and the end of a component's instance.

import { Context } from "../../model/abi/context";
import { ModuleDescriptor } from "../../model/abi/descriptors";
import { EMBEDDER_WORD_BYTES, Phrase, STAGED_BYTES } from "../../model/abi/embedder";
import { SuppliedGrants } from "../../model/abi/embedding";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Out, Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { copyForward, currentContext } from "../intrinsics";
import { prepareStore } from "../library/instance";
import { allocateInstance, startInstance } from "../open-world";
import { thisProgram } from "../program";
import { allocate, create } from "../store/allocation";
import { Finalizer } from "../store/records";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { leaveWithFailure } from "../thread/failure";
import { failAboutCallback, failWith } from "./failures";
import { embedderDropObject } from "./objects";
import { Embedding, embeddingOf } from "./records";

/** In the place of `buildInstance`. `imports` is an `X_imports`. */
export function buildComponent(
  module: ModuleDescriptor,
  imports: Words | null,
  grants: SuppliedGrants | null,
  out: Out<InstanceHeader>,
): void {
  const context = currentContext();
  let outcome = findMissing(context, imports, grants !== null);
  if (outcome !== Trap.None) leaveWithFailure(context, outcome);
  prepareStore(context);
  const instance = allocateInstance(context, module);
  const embedding = attachEmbedding(instance, imports);
  outcome = startInstance(instance, grants, out);
  if (outcome !== Trap.None) leaveWithFailure(context, outcome);
  embedding.isBusy = false;
}

function findMissing(context: Context, imports: Words | null, hasGrants: bool): Trap {
  const component = thisProgram().component.target;
  for (let i: u32 = 0; i < component.callbacks.length; i++) {
    if (component.callbacks[i].isOptional || (imports !== null && imports[i + 1] !== 0)) continue;
    return failAboutCallback(context, Trap.MissingImport, Phrase.Callback, i, Phrase.IsMissing);
  }
  return component.usesWasi && !hasGrants ? failWith(context, Trap.MissingImport, Phrase.WasiIsMissing) : Trap.None;
}

/** It starts busy, since a start function may call the host. */
function attachEmbedding(instance: InstanceHeader, imports: Words | null): Embedding {
  const component = thisProgram().component.target;
  const store = instance.context.store;
  const importBytes = ((component.callbacks.length as u64) + 1) * EMBEDDER_WORD_BYTES;
  const embedding = create(store, sizeOf<Embedding>());
  embedding.isBusy = true;
  embedding.imports = recordAt<Words>(allocate(store, importBytes));
  if (imports !== null) copyForward(addressOf(embedding.imports), addressOf(imports), importBytes);
  embedding.staged = allocate(store, 2 * STAGED_BYTES);
  embedding.callNumber = 1;
  embedding.blocks.store = store;
  instance.embedding = addressOf(embedding);

  const finalizer = create(store, sizeOf<Finalizer>());
  finalizer.next = store.newestFinalizer;
  finalizer.code = component.release.target;
  finalizer.instance = instance;
  store.newestFinalizer = finalizer;
  return embedding;
}

/** Destroys the host's objects that the guests still own. */
export function releaseComponent(instance: InstanceHeader): void {
  const embedding = embeddingOf(instance);
  embedding.isBusy = true;
  for (let index = embedding.highestIndex; index !== 0; index--) {
    if (embedding.slots[index].destructor !== 0) embedderDropObject(instance, index);
  }
}
