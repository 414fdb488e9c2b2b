// Reaches an instance's `CallState` from the glue.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { CallState, EMBEDDER_WORD_BYTES, Phrase } from "../../../../model/abi/embedder";
import { InstanceHeader } from "../../../../model/abi/instance-header";
import { ValueType } from "../../../wasm/module/module";
import { Opcode } from "../../../wasm/scan/opcodes";
import { Code } from "../code";
import { Glue } from "../glue";
import { Place } from "../place";
import { Side } from "../side";

/** Pops an address in the embedder's memory. */
export function placeAt(glue: Glue, code: Code): Place {
  return Place.inMemory(Side.embedder(glue, false), code.keep(ValueType.I64));
}

export class CallStateAccess {
  private readonly state: Place;

  /** Writes code, which must come before all that the methods do. */
  constructor(
    private readonly glue: Glue,
    private readonly code: Code,
  ) {
    placeAt(glue, glue.pushInstance(code)).at(offsetof<InstanceHeader>("embedding"), 0).readWord(code);
    this.state = placeAt(glue, code);
  }

  refuseIfBusy(): void {
    this.state.at(offsetof<CallState>("isBusy"), 0).read(this.code, ValueType.I32, 4).open(Opcode.If);
    this.glue.callRuntime(this.glue.pushInstance(this.code), RuntimeFunction.embedderRefuseCall);
    this.code.op(Opcode.Unreachable).end();
  }

  setBusy(isBusy: bool): void {
    this.set(offsetof<CallState>("isBusy"), i32(isBusy));
  }

  /** A stack overflow amid the checks of an earlier call may have left some. */
  forgetOffers(): void {
    this.set(offsetof<CallState>("firstOffered"), 0);
  }

  setSubject(subject: i32): void {
    this.set(offsetof<CallState>("subject"), subject);
  }

  pushStaged(): Code {
    return this.state.at(offsetof<CallState>("staged"), 0).readWord(this.code);
  }

  pushUser(): Code {
    return this.imports().readWord(this.code);
  }

  /** A callback or a destructor. */
  pushImport(index: i32): Code {
    return this.imports()
      .at((1 + index) * EMBEDDER_WORD_BYTES, 0)
      .readWord(this.code);
  }

  private imports(): Place {
    return placeAt(this.glue, this.state.at(offsetof<CallState>("imports"), 0).readWord(this.code));
  }

  private set(offset: usize, value: i32): void {
    const field = this.state.at(offset, 0);
    field.endWrite(field.beginWrite(this.code).int(value), ValueType.I32, 4);
  }
}

/** Pops a condition. */
export function refuseIf(glue: Glue, code: Code, reason: Phrase): void {
  glue.callRuntime(glue.pushInstance(code.open(Opcode.If)).int(reason), RuntimeFunction.embedderRefuse);
  code.op(Opcode.Unreachable).end();
}
