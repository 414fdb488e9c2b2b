// Describes a function's machine code: each instruction's text, and what it was made for.

import { Disassembler, Labels } from "../../backend/machine/disassembler";
import { Fragment } from "../../backend/machine/fragment";
import { DEFINES } from "../../backend/machine/instruction";
import { Names } from "../../backend/machine/names";
import { Mark, Provenance, Purpose } from "../../backend/machine/provenance";
import { Target } from "../../backend/machine/target";
import { Job } from "../../driver/pipeline";
import { Module } from "../../frontend/wasm/module/module";
import { printSymbol } from "../../ir/graph/text/print";
import { ByteWriter } from "../../support/byte-writer";
import { Identities } from "./identities";
import { Json } from "./json";
import { MoveDescriber, nameOfPlace } from "./moves";
import { nameOfSymbol } from "./symbols";

/** By `Purpose`. */
const PURPOSE_WORDS: StaticArray<string> = ["block", "instruction", "moves", "edge", "stubs"];

export class CodeDescriber extends Labels {
  private readonly text: ByteWriter = new ByteWriter();
  private nextRelocation: i32 = 0;

  constructor(
    private readonly json: Json,
    private readonly identities: Identities,
    private readonly job: Job,
    private readonly module: Module,
  ) {
    super();
  }

  private get fragment(): Fragment {
    return this.job.fragment!;
  }

  describe(target: Target, provenance: Provenance): void {
    const json = this.json;
    const fragment = this.fragment;
    const marks = provenance.marks;
    const disassembler = target.disassembler(this.text, this);
    const moves = new MoveDescriber(json, this.identities, this.job.code!, target.names());
    json.key("bytes").hexadecimal(fragment.code, fragment.codeSize).key("dataOffset").integer(fragment.literalsOffset);
    json.key("stretches").open("[");
    for (let i = 0; i < marks.length; i++) {
      json.open("{").key("offset").integer(marks[i].offset).key("position").integer(marks[i].position);
      json.key("purpose").text(PURPOSE_WORDS[marks[i].purpose]);
      this.describeNodes(marks[i], provenance);
      if (marks[i].purpose === Purpose.Moves) moves.describe(marks[i], marks[i - 1]);
      if (marks[i].purpose === Purpose.Instruction) this.describeRoots(marks[i], target.names());
      json.close("}");
    }
    json.close("]").key("lines").open("[");
    for (let offset = 0; offset < fragment.literalsOffset; ) offset = this.describeLine(disassembler, offset);
    json.close("]");
  }

  hasSymbol(start: usize, end: usize): bool {
    const fragment = this.fragment;
    for (; this.nextRelocation < fragment.relocationCount; this.nextRelocation++) {
      const field = fragment.code + fragment.relocation(this.nextRelocation).offset;
      if (field >= start) return field < end;
    }
    return false;
  }

  writeSymbol(): void {
    const symbol = this.fragment.relocation(this.nextRelocation).symbol;
    const name = nameOfSymbol(this.module, symbol);
    const bytes = String.UTF8.encode(name !== "" ? name : printSymbol(symbol));
    this.text.bytes(changetype<usize>(bytes), bytes.byteLength);
  }

  writeLabel(place: usize): void {
    this.text.ascii(".L");
    this.text.digits(place - this.fragment.code, 16);
  }

  /** The node that an instruction was selected for, and then any other whose value it defines. */
  private describeNodes(mark: Mark, provenance: Provenance): void {
    const json = this.json.key("nodes").open("[");
    const nodes = this.job.graph.nodes;
    const instruction = mark.instruction;
    if (instruction) {
      const root = provenance.roots.get(instruction);
      json.integer(this.identities.keyOf(root));
      for (let operand = instruction.operands; operand !== null && operand.is(DEFINES); operand = operand!.next) {
        const value = operand.value;
        if (value < nodes.length && value !== root.id) json.integer(this.identities.keyOf(nodes[value]));
      }
    }
    json.close("]");
  }

  /** Every call is a safepoint, but that is worth saying only where there is a heap. */
  private describeRoots(mark: Mark, names: Names): void {
    const maps = this.job.code!.stackMaps;
    if (!mark.instruction!.isSafepoint || (!maps && !this.module.hasObjects)) return;
    const json = this.json.key("roots").open("[");
    const map = maps ? maps[mark.position >> 1] : null;
    for (let i = 0; map !== null && i < map.references.length; i++) json.text(nameOfPlace(names, map.references[i]));
    for (let i = 0; map !== null && i < map.externals.length; i++) json.text(nameOfPlace(names, map.externals[i]));
    json.close("]");
  }

  /** Returns the next line's offset. */
  private describeLine(disassembler: Disassembler, offset: i32): i32 {
    const code = this.fragment.code;
    this.text.length = 0;
    const end = disassembler.write(code + offset);
    this.json.open("{").key("offset").integer(offset).key("text").utf8(this.text.start, this.text.length).close("}");
    return (end - code) as i32;
  }
}
