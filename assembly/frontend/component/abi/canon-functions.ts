// The core functions that a component gets from `canon lower` and from the built-ins for resources.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { NOTHING_TO_DESTROY } from "../../../model/abi/component";
import { NO_INDEX, ValueType } from "../../wasm/module/module";
import { Opcode } from "../../wasm/scan/opcodes";
import { CanonKind, resourceSignature } from "../component";
import { CanonItem, ComponentInstance, HostFunction, RuntimeResource, resourceOf } from "../instantiate/items";
import { flatSignature, spillsParameters, spillsResult } from "../types/signature";
import { writeCall } from "./calls";
import { Callee, Code, Numeric } from "./code";
import { CanonWriter, Glue, identityOf, Task } from "./glue";
import { checkSpilled, Place } from "./place";
import { callOnHandle } from "./scalars";
import { Side } from "./side";

export class CanonFunctions extends CanonWriter {
  functionFor(glue: Glue, item: CanonItem): Callee {
    const signature = item.kind === CanonKind.Lower ? flatSignature(item.type, true) : resourceSignature(item.kind);
    return glue.request(`canon ${identityOf(item)}`, signature, nameOf(item), new CanonTask(item));
  }
}

/** By `CanonKind`. */
const CANON_NAMES: StaticArray<string> = ["lift", "lower", "resource.new", "resource.drop", "resource.rep"];

function nameOf(item: CanonItem): string {
  const callee = item.callee;
  const name = `canon ${CANON_NAMES[item.kind]}`;
  return callee instanceof HostFunction ? `${name} ${(callee as HostFunction).name}` : name;
}

class CanonTask extends Task {
  constructor(private readonly item: CanonItem) {
    super();
  }

  write(glue: Glue, code: Code): void {
    const item = this.item;
    if (item.kind !== CanonKind.ResourceRep) glue.checkMayLeave(code, item.owner);
    if (item.kind === CanonKind.Lower) {
      writeLowered(glue, code, item);
    } else if (item.kind === CanonKind.ResourceDrop) {
      writeDrop(glue, code, item.owner, resourceOf(item.type));
    } else {
      const callee =
        item.kind === CanonKind.ResourceNew
          ? RuntimeFunction.componentAddOwned
          : RuntimeFunction.componentRepresentation;
      callOnHandle(glue, code.get(0), callee, item.owner, resourceOf(item.type));
    }
  }
}

function writeLowered(glue: Glue, code: Code, item: CanonItem): void {
  const type = item.type;
  const side = Side.guest(glue, item.options);
  const count = code.signature.parameters.length;
  const parameters = spillsParameters(type)
    ? checkSpilled(code, side, 0, type.parameters)
    : Place.inLocals(side, 0, count);
  const resultPointer = spillsResult(type) ? count - 1 : NO_INDEX;
  const result = spillsResult(type) ? Place.inMemory(side, resultPointer) : Place.onStack(side);
  writeCall(glue, code, item.callee!, parameters, result, resultPointer);
}

function writeDrop(glue: Glue, code: Code, owner: ComponentInstance, resource: RuntimeResource): void {
  const representation = callOnHandle(glue, code.get(0), RuntimeFunction.componentDrop, owner, resource).keep(
    ValueType.I64,
  );
  code.get(representation).long(NOTHING_TO_DESTROY).op(Numeric.I64NotEqual).open(Opcode.If);
  writeDestruction(glue, code, owner, resource, code.get(representation).op(Numeric.Wrap).keep(ValueType.I32));
  code.end();
}

/** A null `dropper` is the host. */
export function writeDestruction(
  glue: Glue,
  code: Code,
  dropper: ComponentInstance | null,
  resource: RuntimeResource,
  representation: i32,
): void {
  const implementer = resource.implementer;
  const destructor = resource.destructor;
  if (implementer) {
    glue.markEntered(code, dropper, implementer, true);
    if (destructor) code.get(representation).call(glue.guarded(destructor, resourceSignature(CanonKind.ResourceDrop)));
    glue.markEntered(code, dropper, implementer, false);
  } else if (resource.hostDestructor !== NO_INDEX) {
    glue.callRuntime(glue.pushInstance(code).get(representation), resource.hostDestructor);
  }
}
