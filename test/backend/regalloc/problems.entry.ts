// Makes allocation problems of a module's functions, for a made-up machine with few registers, and checks the
// allocator's answers, with or without a planted fault.

import { MachineCode } from "../../../assembly/backend/machine/code";
import { CallRules, Convention, RegisterFile } from "../../../assembly/backend/machine/convention";
import { Clobber, Instruction, Opcode, Policy, Tie } from "../../../assembly/backend/machine/instruction";
import { classOfType, inRegister, RegisterClass } from "../../../assembly/backend/machine/location";
import { Selector } from "../../../assembly/backend/machine/selector";
import { frameEverywhere, shrinkWrap } from "../../../assembly/backend/machine/shrink-wrap";
import { allocateRegisters } from "../../../assembly/backend/regalloc/allocate";
import { checkAllocation } from "../../../assembly/backend/regalloc/checker";
import { ModuleCompiler } from "../../../assembly/driver/module-compiler";
import { runtimeModule } from "../../../assembly/driver/runtime-library";
import { ModuleDecoder } from "../../../assembly/frontend/wasm/module/module-decoder";
import { Node } from "../../../assembly/ir/graph/node";
import { Op } from "../../../assembly/ir/graph/operator";
import { Type } from "../../../assembly/ir/graph/type";
import { CodeModel } from "../../../assembly/model/code-model";
import { Optimizations } from "../../../assembly/model/optimizations";
import { Options } from "../../../assembly/model/options";
import { hasFailed, takeFailure } from "../../../assembly/support/failure";
import { Fault, Planter } from "./faults.entry";

const SCRATCH = 15;

/**
 * Gives each operation random constraints, which never ask for more than three registers at once. An
 * executable has neither checked arithmetic nor checks of bounds.
 */
class RandomSelector extends Selector {
  constructor(
    convention: Convention,
    private state: u32,
  ) {
    super(convention);
  }

  protected selectOperation(node: Node): void {
    const instruction = this.emit(Opcode.FirstOfTarget);
    const isFixed = node.type !== Type.None && classOfType(node.type) === RegisterClass.General && this.below(8) === 0;
    if (isFixed) {
      instruction.clobber = Clobber.Arithmetic as u8;
      this.defineFixed(instruction, node, inRegister(RegisterClass.General, 0));
    } else if (node.type !== Type.None) {
      this.define(instruction, node, this.below(4) === 0 ? Policy.DefineEarly : Policy.Define);
      if (node.inputCount > 0 && !node.left.isConstant && node.left.type === node.type && this.below(2) === 0) {
        instruction.tie = Tie.First as u8;
      }
    }
    const policies = [Policy.Use, Policy.Use, Policy.UseLate, Policy.UseAny, Policy.UseAnyLate];
    for (let i = 0; i < node.inputCount; i++) {
      if (node.input(i).op === Op.MemoryBase) continue;
      if (i < 2) this.use(instruction, node.input(i), policies[this.below(policies.length)]);
      else if (!node.input(i).isConstant) this.use(instruction, node.input(i), Policy.UseAny);
    }
  }

  protected selectTest(instruction: Instruction, value: Node): void {
    this.use(instruction, value, this.below(2) === 0 ? Policy.Use : Policy.UseAny);
  }

  protected selectOverflow(_check: Instruction, _node: Node): void {
    unreachable();
  }

  protected selectBounds(_check: Instruction, _node: Node): void {
    unreachable();
  }

  protected selectSwitch(instruction: Instruction, node: Node): void {
    this.use(instruction, node.left);
  }

  private below(limit: i32): i32 {
    this.state = this.state * 1664525 + 1013904223;
    return (this.state >> 16) % limit;
  }
}

/** The first register is always caller-saved: it takes an indirect call's address, and a result. */
function fileOf(registers: i32, calleeSaved: i32): RegisterFile {
  const file = new RegisterFile();
  const callerSaved = registers - calleeSaved;
  file.callerSaved = (1 << callerSaved) - 1;
  file.calleeSaved = ((1 << registers) - 1) & ~file.callerSaved;
  file.scratch = SCRATCH;
  return file;
}

function conventionOf(registers: i32, calleeSaved: i32): Convention {
  const passed = new StaticArray<i32>(registers - calleeSaved - 1);
  for (let i = 0; i < passed.length; i++) passed[i] = i + 1;
  const rules = new CallRules(passed, passed, [0], [0], true);
  const convention = new Convention(
    fileOf(registers, calleeSaved),
    fileOf(registers, calleeSaved),
    0,
    SCRATCH,
    rules,
    rules,
  );
  convention.general.arithmeticClobbers = 1;
  return convention;
}

/** Counts of what the problems so far have had in them. */
export let irreducible: i32 = 0;
export let spilling: i32 = 0;
export let planted: i32 = 0;

function count(code: MachineCode): void {
  if (code.slotWords > 0) spilling++;
  let hasSideEntries = false;
  for (let i = 0; i < code.blocks.length; i++) if (code.blocks[i].flow.loop.hasSideEntries) hasSideEntries = true;
  if (hasSideEntries) irreducible++;
}

/** Returns the first failure's message, if any. `site` counts the places in each function where `fault` could go. */
export function solve(
  bytes: ArrayBuffer,
  registers: i32,
  calleeSaved: i32,
  disabled: Optimizations,
  seed: u32,
  fault: Fault,
  site: i32,
): string {
  const runtime = runtimeModule();
  const decoder = new ModuleDecoder();
  decoder.feed(changetype<usize>(bytes), bytes.byteLength);
  const module = decoder.finish()!;
  const options = new Options();
  options.disabled = disabled;
  const compiler = new ModuleCompiler(module, CodeModel.of(options), options, runtime);
  const convention = conventionOf(registers, calleeSaved);
  const believed = fault === Fault.CallerSavedAcrossCall ? conventionOf(registers, calleeSaved + 1) : convention;
  const selector = new RandomSelector(believed, seed);
  for (let index = 0; index < module.functionCount && !hasFailed(); index++) {
    const job = compiler.begin(index)!;
    while (!job.schedule && !job.isOver) job.step();
    if (hasFailed()) break;
    const code = selector.run(job.schedule!);
    allocateRegisters(code, believed, options.optimizations, code.hasCalls ? shrinkWrap(code) : null);
    if (hasFailed()) break;
    const framed = shrinkWrap(code);
    count(code);
    if (new Planter(code, site).plant(fault)) planted++;
    checkAllocation(code, convention, framed ? framed : frameEverywhere(code));
  }
  const failure = takeFailure();
  return failure ? failure.message : "";
}
