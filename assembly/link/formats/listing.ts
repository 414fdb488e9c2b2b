// The code of an image as text for the GNU assembler, with a label for each function and each target of a jump.

import { Disassembler, Labels, letter } from "../../backend/machine/disassembler";
import { SYSTEM_DATA_BYTES } from "../../model/abi/program";
import { SymbolId, SymbolKind, symbolKind } from "../../model/abi/symbol";
import { FileFormat } from "../../model/platform";
import { ByteWriter } from "../../support/byte-writer";
import { Placement } from "../code-layout";
import { Image } from "../image";
import { OutputFile, Patchwork, TEXT_PIECE_BYTES } from "../patchwork";
import { SLOT_PREFIX } from "./pe/imports";

/** Stands for the image's read-only parts, which are not listed. */
const CONSTANTS = ".Lconstants";
const SYSTEM_DATA = ".Lsystem_data";

export function writeListing(image: Image): OutputFile {
  const file = image.newFile();
  file.append(new Listing(image).write());
  return file;
}

class Listing extends Labels {
  private readonly text: ByteWriter = new ByteWriter();
  /** By address. */
  private readonly names: Map<u32, string> = new Map<u32, string>();
  /** The function at hand, by its index among the placements, and a byte for each of its own: whether it has a label. */
  private index: i32 = 0;
  private readonly isLabelled: ByteWriter = new ByteWriter();
  private nextRelocation: i32 = 0;

  constructor(private readonly image: Image) {
    super();
  }

  private get placement(): Placement {
    return this.image.layout.placements[this.index];
  }

  write(): Patchwork {
    const text = this.text;
    const pieces = new Patchwork();
    const placements = this.image.layout.placements;
    const disassembler = this.image.layout.runtime.target.disassembler(text, this);
    this.chooseNames();
    text.ascii(`${disassembler.preamble}\n.text\n`);
    for (this.index = 0; this.index < placements.length; this.index++) {
      this.writeFunction(disassembler);
      if (text.length >= TEXT_PIECE_BYTES) pieces.moveFrom(text);
    }
    const isPe = this.image.layout.runtime.model.platform.fileFormat === FileFormat.Pe;
    const constantBytes = this.image.endAddress - this.image.namesAddress;
    text.ascii(
      `\n.section ${isPe ? '.rdata,"dr"' : ".rodata"}\n${CONSTANTS}: /* ${constantBytes} bytes, left out */\n`,
    );
    if (isPe) text.ascii(`\n.bss\n.balign 16\n${SYSTEM_DATA}: .space ${SYSTEM_DATA_BYTES}\n`);
    pieces.moveFrom(text);
    return pieces;
  }

  hasSymbol(start: usize, end: usize): bool {
    const fragment = this.placement.fragment;
    for (; this.nextRelocation < fragment.relocationCount; this.nextRelocation++) {
      const field = fragment.code + fragment.relocation(this.nextRelocation).offset;
      if (field >= start) return field < end;
    }
    return false;
  }

  writeSymbol(): void {
    this.text.ascii(this.nameOf(this.placement.fragment.relocation(this.nextRelocation).symbol));
  }

  private nameOf(symbol: SymbolId): string {
    const layout = this.image.layout;
    if (symbolKind(symbol) === SymbolKind.Import) return SLOT_PREFIX + layout.importedFunction(symbol).name;
    if (symbolKind(symbol) === SymbolKind.SystemData) return SYSTEM_DATA;
    const address = layout.resolve(this.placement, symbol);
    return this.names.has(address) ? this.names.get(address) : `${CONSTANTS} + ${address - this.image.namesAddress}`;
  }

  writeLabel(place: usize): void {
    const offset = (place - this.placement.fragment.code) as i32;
    this.isLabelled.patch<u8>(offset, 1);
    this.text.ascii(".L");
    this.text.digits(this.index, 10);
    this.text.ascii("_");
    this.text.digits(offset, 16);
  }

  /** A public name is preferred. The dot keeps a name apart from its twins, and from the registers. */
  private chooseNames(): void {
    const image = this.image;
    const own = image.names.toStrings();
    for (let i = 0; i < own.length; i++)
      this.names.set(image.layout.placements[i].address, `${asIdentifier(own[i])}.${i}`);
    for (let i = 0; i < image.publicSymbols.length; i++) {
      this.names.set(image.publicSymbols[i].address, image.publicSymbols[i].name);
    }
  }

  /** The first pass finds the labels. */
  private writeFunction(disassembler: Disassembler): void {
    const text = this.text;
    text.ascii(`\n.balign 16\n${this.names.get(this.placement.address)}:\n`);
    const start = text.length;
    this.isLabelled.length = 0;
    this.isLabelled.zeros(this.placement.fragment.codeSize + 1);
    this.writeBody(disassembler);
    text.length = start;
    this.writeBody(disassembler);
  }

  private writeBody(disassembler: Disassembler): void {
    const text = this.text;
    const fragment = this.placement.fragment;
    const end = fragment.code + fragment.codeSize;
    this.nextRelocation = 0;
    for (let place = fragment.code, table = fragment.code + fragment.tablesOffset; place <= end; ) {
      const offset = (place - fragment.code) as i32;
      if (this.isLabelled.read<u8>(offset)) {
        if (offset > fragment.tablesOffset) table = place;
        this.writeLabel(place);
        text.ascii(":\n");
      }
      if (place === end) break;
      text.ascii("    ");
      if (offset < fragment.literalsOffset) place = disassembler.write(place);
      else place = this.writeData(place, offset >= fragment.tablesOffset ? table : 0);
      text.ascii("\n");
    }
  }

  /** `table`: where the jump table starts, or 0 for a literal. */
  private writeData(place: usize, table: usize): usize {
    this.text.ascii(table === 0 ? ".long 0x" : ".long ");
    if (table === 0) {
      this.text.digits(load<u32>(place), 16);
    } else {
      this.writeLabel(table + load<i32>(place));
      this.text.ascii(" - ");
      this.writeLabel(table);
    }
    return place + sizeof<u32>();
  }
}

function asIdentifier(name: string): string {
  const bytes = new ByteWriter();
  for (let i = 0; i < name.length; i++) {
    const code = name.charCodeAt(i);
    const isLetter = (code | 0x20) >= letter("a") && (code | 0x20) <= letter("z");
    const isDigit = code >= letter("0") && code <= letter("9");
    if (i === 0 && isDigit) bytes.ascii("_");
    bytes.byte(isLetter || isDigit ? code : letter("_"));
  }
  return bytes.length === 0 ? "_" : String.UTF8.decodeUnsafe(bytes.start, bytes.length);
}
