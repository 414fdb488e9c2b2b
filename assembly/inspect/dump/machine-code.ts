// Writes machine code for people, before or after allocation. An instruction goes by the operator of the node whose
// value it defines, or else by its opcode.

import { MachineBlock, MachineCode } from "../../backend/machine/code";
import { DEFINES, Instruction, MOVED, Move, Opcode, Operand } from "../../backend/machine/instruction";
import {
  classOfRegister,
  indexOf,
  kindOf,
  Location,
  LocationKind,
  NO_LOCATION,
  RegisterClass,
  RegisterSet,
  registerOf,
} from "../../backend/machine/location";
import { Names } from "../../backend/machine/names";
import { operatorOf } from "../../ir/graph/operator";
import { TYPE_WORDS } from "../../ir/graph/text/words";
import { Slice } from "../../support/vector";
import { printBlockHeading } from "./schedule";

export class MachineCodePrinter {
  private readonly lines: string[] = [];

  constructor(
    private readonly code: MachineCode,
    private readonly names: Names,
    /** By block index. Null before allocation. */
    private readonly framed: Slice<bool> | null,
  ) {}

  print(): string {
    const code = this.code;
    if (this.framed) {
      const saved =
        this.registers(RegisterClass.General, code.savedGeneral) +
        this.registers(RegisterClass.Vector, code.savedVector);
      const saves = saved === "" ? "" : `, saves${saved}`;
      this.lines.push(`frame: ${code.slotWords} slots, ${code.outgoingWords} outgoing${saves}`);
    }
    for (let i = 0; i < code.blocks.length; i++) this.printBlock(code.blocks[i]);
    return `${this.lines.join("\n")}\n`;
  }

  private printBlock(block: MachineBlock): void {
    const framed = this.framed;
    this.lines.push(printBlockHeading(block.flow) + (framed && framed[block.flow.index] ? ", framed" : ""));
    for (let phi = block.phis; phi !== null; phi = phi!.next) this.lines.push(`  ${this.operand(phi)} = phi`);
    if (framed) this.printMoves(this.code.moves[block.start]);
    let position = block.start + 2;
    for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
      if (framed) this.printMoves(this.code.moves[position++]);
      this.printInstruction(instruction);
      if (framed) this.printMoves(this.code.moves[position++]);
    }
    this.printMoves(block.exitMoves);
    const inputs: string[] = [];
    for (let input = block.phiInputs; input !== null; input = input!.next) inputs.push(`%${input.value}`);
    if (inputs.length > 0) this.lines.push(`  phi_inputs ${inputs.join(" ")}`);
  }

  private printInstruction(instruction: Instruction): void {
    const results: string[] = [];
    const words: string[] = [this.nameOf(instruction)];
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      const text = this.operand(operand);
      if (operand.is(DEFINES)) results.push(text);
      else words.push(operand === instruction.base || operand === instruction.index ? `[${text}]` : text);
    }
    const wideBits = instruction.wideBits;
    if (wideBits) words.push(`${wideBits.low}:${wideBits.high}`);
    else if (instruction.opcode === Opcode.LoadConstant) words.push(instruction.immediate.toString());
    this.lines.push(`  ${results.length > 0 ? `${results.join(" ")} = ` : ""}${words.join(" ")}`);
  }

  private nameOf(instruction: Instruction): string {
    const nodes = this.code.schedule.graph.nodes;
    const result = instruction.operands;
    const isOfTarget = (instruction.opcode as i32) >= Opcode.FirstOfTarget;
    if (!isOfTarget || !result || !result.is(DEFINES) || result.value >= nodes.length) {
      return this.names.opcode(instruction.opcode);
    }
    return `${operatorOf(nodes[result.value].op).name}.${TYPE_WORDS[result.type]}`;
  }

  private printMoves(first: Move | null): void {
    for (let move = first; move !== null; move = move!.next) {
      this.lines.push(`  move ${this.location(move.target)} <- ${this.location(move.source)}`);
    }
  }

  private operand(operand: Operand): string {
    const place = operand.is(MOVED) && operand.fixed !== NO_LOCATION ? operand.fixed : operand.location;
    return place === NO_LOCATION ? `%${operand.value}` : `%${operand.value}:${this.location(place)}`;
  }

  private location(location: Location): string {
    const index = indexOf(location);
    switch (kindOf(location)) {
      case LocationKind.Register:
        return this.names.register(classOfRegister(location), registerOf(location));
      case LocationKind.Slot:
        return `slot${index}`;
      case LocationKind.Incoming:
        return `incoming${index}`;
      case LocationKind.Outgoing:
        return `outgoing${index}`;
      default:
        return `constant %${index}`;
    }
  }

  /** Each with a space in front. */
  private registers(registerClass: RegisterClass, registers: RegisterSet): string {
    let text = "";
    for (let rest = registers; rest !== 0; rest &= rest - 1)
      text += ` ${this.names.register(registerClass, ctz(rest))}`;
    return text;
  }
}
