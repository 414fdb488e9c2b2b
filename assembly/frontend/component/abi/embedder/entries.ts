// The functions of the glue that C calls, through a thunk that leaves their arguments in words and passes the address of those.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { EMBEDDER_WORD_BYTES, Phrase } from "../../../../model/abi/embedder";
import { NO_INDEX, ValueType } from "../../../wasm/module/module";
import { Opcode } from "../../../wasm/scan/opcodes";
import { FunctionItem, RuntimeResource } from "../../instantiate/items";
import { signatureOf } from "../../types/signature";
import { Trait, Type } from "../../types/type";
import { writeCall } from "../calls";
import { writeDestruction } from "../canon-functions";
import { Callee, Code, Numeric } from "../code";
import { Glue, identityOf, Task } from "../glue";
import { Place } from "../place";
import { Side } from "../side";
import { CallStateAccess, placeAt, refuseIf } from "./call-state";
import { passedAs } from "./callbacks";
import { checkValue } from "./checks";
import { freeValue } from "./freeing";
import { checkFromEmbedder, receiveFromEmbedder } from "./resources";
import { allocateScratch, copyResult, needsScratch } from "./results";

export abstract class EmbedderEntry extends Task {
  /** Those that C passes behind the instance. */
  readonly parameters: ValueType[] = [];

  /** Entries with one key share their code. */
  constructor(
    private readonly key: string,
    private readonly name: string,
  ) {
    super();
    this.isInterruptible = false;
  }

  functionIn(glue: Glue): Callee {
    return glue.request(`entry ${this.key}`, signatureOf([ValueType.I64], []), `canon ${this.name}`, this);
  }
}

function argument(glue: Glue, index: i32): Place {
  return Place.inMemory(Side.embedder(glue, false), 0).at(index * EMBEDDER_WORD_BYTES, 0);
}

/** Where an argument points. */
function follow(glue: Glue, code: Code, pointer: Place): Place {
  refuseIf(glue, pointer.readWord(code).op(Numeric.I64IsZero), Phrase.NullPointer);
  return placeAt(glue, pointer.readWord(code));
}

export class ExportEntry extends EmbedderEntry {
  constructor(
    private readonly callee: FunctionItem,
    title: string,
  ) {
    super(identityOf(callee), `export ${title}`);
    const types = callee.type.parameters.children;
    for (let i = 0; i < types.length; i++) this.parameters.push(passedAs(types[i]!));
    if (callee.type.result) this.parameters.push(ValueType.I64);
  }

  write(glue: Glue, code: Code): void {
    const type = this.callee.type;
    const resultType = type.result;
    const side = Side.embedder(glue, false);
    const state = new CallStateAccess(glue, code);
    state.refuseIfBusy();
    if (type.parameters.has(Trait.Resources)) state.forgetOffers();
    const parameters = Place.ofParameters(side, checkArguments(glue, code, state, type.parameters));
    let target = Place.onStack(side);
    if (resultType) {
      state.setSubject(this.parameters.length);
      target = follow(glue, code, argument(glue, this.parameters.length - 1));
    }
    state.setBusy(true);
    if (!resultType) {
      writeCall(glue, code, this.callee, parameters, target, NO_INDEX);
    } else if (resultType.isPassedByValue) {
      writeCall(glue, target.beginWrite(code), this.callee, parameters, Place.onStack(side), NO_INDEX);
      target.endWrite(code, passedAs(resultType), resultType.embedded.size as u32);
    } else {
      // The embedder's own memory is written last, when nothing can fail any more.
      const isLarge = needsScratch(resultType);
      if (isLarge) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentEnterScope);
      const staged = isLarge ? allocateScratch(glue, code, resultType) : placeAt(glue, state.pushStaged());
      writeCall(glue, code, this.callee, parameters, staged, NO_INDEX);
      copyResult(glue, code, resultType, staged, target);
      if (isLarge) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentLeaveScope);
    }
    if (type.has(Trait.Resources)) glue.callRuntime(glue.pushInstance(code), RuntimeFunction.embedderEndCall);
    state.setBusy(false);
  }
}

/** Gives their places. */
function checkArguments(glue: Glue, code: Code, state: CallStateAccess, parameters: Type): Place[] {
  const places: Place[] = [];
  for (let i = 0; i < parameters.children.length; i++) {
    const type = parameters.children[i]!;
    if (type.has(Trait.Constraints) || !type.isPassedByValue) state.setSubject(i + 1);
    places.push(type.isPassedByValue ? argument(glue, i) : follow(glue, code, argument(glue, i)));
    checkValue(glue, code, type, places[i]);
  }
  return places;
}

/** Drops an owned handle. One to a resource of WASI runs no guest, and so may be dropped at any time. */
export class DropEntry extends EmbedderEntry {
  constructor(private readonly resource: RuntimeResource) {
    super(identityOf(resource), "drop");
    this.parameters.push(ValueType.I64);
  }

  write(glue: Glue, code: Code): void {
    const resource = this.resource;
    const runsGuest = resource.implementer !== null;
    const state = new CallStateAccess(glue, code);
    if (runsGuest) state.refuseIfBusy();
    state.setSubject(1);
    checkFromEmbedder(glue, argument(glue, 0).readWord(code), resource, true);
    const representation = receiveFromEmbedder(glue, argument(glue, 0).readWord(code), resource, true).keep(
      ValueType.I32,
    );
    if (runsGuest) state.setBusy(true);
    writeDestruction(glue, code, null, resource, representation);
    if (runsGuest) state.setBusy(false);
  }
}

/** It takes null, and works in any state of the instance. */
export class FreeEntry extends EmbedderEntry {
  constructor(private readonly type: Type) {
    super(identityOf(type), "free");
    this.parameters.push(ValueType.I64);
  }

  write(glue: Glue, code: Code): void {
    const value = placeAt(glue, argument(glue, 0).readWord(code));
    value.pushPointer(code).long(0).op(Numeric.I64NotEqual).open(Opcode.If);
    freeValue(glue, code, this.type, value);
    code.end();
  }
}
