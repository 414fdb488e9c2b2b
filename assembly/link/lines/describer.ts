// Hands the positions and frames of compiled functions to the writer of DWARF.

import { NO_SCOPE } from "../../frontend/dwarf/ranges";
import { NONE } from "../../frontend/dwarf/scopes";
import { Module } from "../../frontend/wasm/module/module";
import { FrameBase } from "../../frontend/wasm/scan/frame-base";
import { skipLocals } from "../../frontend/wasm/scan/instruction-scan";
import { Routine, SourceVariable } from "../../model/source";
import { ByteReader } from "../../support/byte-reader";
import { Utf8Text } from "../../support/utf8-text";
import { FUNCTION_SCOPE, ScopeId } from "../dwarf/scope-tree";
import { DwarfWriter } from "../dwarf/writer";
import { readableName } from "../names";
import { Frame, FrameKind, Locator } from "./locator";

const PAST_ALL: u32 = u32.MAX_VALUE;

export class Describer {
  readonly writer: DwarfWriter = new DwarfWriter();
  /** For the functions that their producer says nothing of, by index. */
  private readonly plainRoutines: Map<i32, Routine> = new Map<i32, Routine>();
  private readonly variables: SourceVariable[] = [];
  private readonly reader: ByteReader = new ByteReader();
  /** The first row from this address of the function's own code on ends its prologue. */
  private prologueEnd: u32 = 0;

  constructor(private readonly locator: Locator) {}

  /** For the function that the locator has opened, which has a unit. */
  begin(address: u32, codeSize: u32): void {
    const locator = this.locator;
    const frame = locator.outermost;
    const slot = this.hasFrameBase(frame) ? locator.origins.frameBaseSlot : 0;
    this.writer.beginUnit(locator.unit!, address);
    this.writer.beginFunction(this.routineOf(frame), address, codeSize, slot);
    this.addVariables(frame);
    // Optimized code has no place behind its start that all ways pass, and no arguments to wait for.
    const body = frame.body;
    this.prologueEnd = slot !== 0 ? body.debugInfo!.lines.endOfPrologue(body.start, body.end) : 0;
  }

  @inline
  addRow(): void {
    const locator = this.locator;
    const endsPrologue =
      this.prologueEnd !== PAST_ALL &&
      locator.offset - locator.frame.body.codeOffset >= this.prologueEnd &&
      locator.line !== 0;
    if (endsPrologue) this.prologueEnd = PAST_ALL;
    this.writer.addRow(
      locator.origins.offset,
      locator.file,
      locator.line,
      locator.column,
      this.scopeOf(locator.frame),
      endsPrologue,
    );
  }

  /** The depth of frames is bounded. */
  private scopeOf(frame: Frame): ScopeId {
    const parent = frame.parent;
    if (frame.outputScope !== FUNCTION_SCOPE || !parent) return frame.outputScope;
    const outer = this.scopeOf(parent);
    frame.outputScope =
      frame.kind === FrameKind.Block
        ? this.writer.addBlock(outer)
        : this.writer.addInlinedCall(outer, this.routineOf(frame), frame.callFile, frame.callLine, frame.callColumn);
    this.addVariables(frame);
    return frame.outputScope;
  }

  private routineOf(frame: Frame): Routine {
    const routine = frame.routine;
    if (routine !== null && routine.name.size > 0) return routine;
    const index = frame.body.functionIndex;
    if (!this.plainRoutines.has(index)) this.plainRoutines.set(index, new Routine(nameOf(this.locator.module, index)));
    return this.plainRoutines.get(index);
  }

  private addVariables(frame: Frame): void {
    if (frame.scope === NO_SCOPE) return;
    const debugInfo = frame.body.debugInfo!;
    debugInfo.declarations.listVariables(debugInfo.scopes.list.at(frame.scope), this.variables);
    while (this.variables.length > 0) this.writer.addVariable(this.variables.pop());
  }

  /** Whether the address that the code keeps is the one from which the producer counts. */
  private hasFrameBase(frame: Frame): bool {
    if (this.locator.origins.frameBaseSlot === 0 || frame.scope === NO_SCOPE) return false;
    const module = this.locator.module;
    const index = frame.body.functionIndex - module.importedFunctionCount;
    const local = frame.body.debugInfo!.scopes.list.at(frame.scope).frameLocal;
    skipLocals(this.reader.open(module.bodies.starts[index], module.bodies.sizes[index], 0));
    const base = FrameBase.find(this.reader);
    return local !== NONE && base !== null && base.isIn(local);
  }
}

function nameOf(module: Module, index: i32): Utf8Text {
  const size = module.names.sizes[index];
  return size > 0 ? readableName(module.names.starts[index], size) : Utf8Text.of(`function_${index}`);
}
