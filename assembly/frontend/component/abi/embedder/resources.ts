// Resources at the embedder's border. Its own are addresses there, and any other is a handle of 64 bits.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { EmbedderResource, RuntimeResource } from "../../instantiate/items";
import { Code, Numeric } from "../code";
import { Glue } from "../glue";
import { CallStateAccess } from "./call-state";

/** Pops it. Each must then be received, in the same order. */
export function checkFromEmbedder(glue: Glue, code: Code, resource: RuntimeResource, isOwn: bool): void {
  glue.pushInstance(code).int(resource.number);
  if (resource instanceof EmbedderResource) {
    if (isOwn) new CallStateAccess(glue, code).pushImport((resource as EmbedderResource).index);
    else code.long(0);
    glue.callRuntime(code, RuntimeFunction.embedderOfferObject);
  } else {
    glue.callRuntime(code.int(i32(isOwn)), RuntimeFunction.embedderCheckHandle);
  }
}

/** Replaces it with its representation. */
export function receiveFromEmbedder(glue: Glue, code: Code, resource: RuntimeResource, isOwn: bool): Code {
  const callee =
    resource instanceof EmbedderResource ? RuntimeFunction.embedderTakeObject : RuntimeFunction.embedderUseHandle;
  return glue.callRuntime(glue.pushInstance(code).int(resource.number).int(i32(isOwn)), callee);
}

/** The reverse. */
export function sendToEmbedder(glue: Glue, code: Code, resource: RuntimeResource, isOwn: bool): void {
  if (resource instanceof EmbedderResource) {
    const callee = isOwn ? RuntimeFunction.embedderReturnObject : RuntimeFunction.embedderBorrowObject;
    glue.callRuntime(glue.pushInstance(code), callee);
  } else if (isOwn) {
    glue.callRuntime(glue.pushInstance(code).int(resource.number), RuntimeFunction.embedderAddHandle);
  } else {
    // A callback can call nothing with what it borrows of WASI, so this only tells one from another. Its index is 0.
    code.op(Numeric.ZeroExtend).long(32).op(Numeric.I64ShiftLeft);
  }
}
