// What a PE32+ image has more than COFF: the sections' addresses, and the headers that tell Windows how to load them.

import { FIRST_THREAD_STACK_BYTES } from "../../../model/abi/program";
import { ByteWriter } from "../../../support/byte-writer";
import { CODE_ADDRESS, PE_PAGE_BYTES } from "../../image";
import { OutputFile, Patchwork } from "../../patchwork";
import { CoffFile, Section, SectionFlags } from "./coff";

/** What the file's addresses lack against the image's. Its headers have the page before the code. */
export const BIAS: u32 = CODE_ADDRESS - PE_PAGE_BYTES;

export const enum Directory {
  Exports = 0,
  Imports = 1,
  Exceptions = 3,
  BaseRelocations = 5,
  LoadConfiguration = 10,
  ImportSlots = 12,
  Count = 16,
}

const enum Characteristics {
  Executable = 0x2,
  LargeAddressAware = 0x20,
  Dll = 0x2000,
}

const enum LoaderFlags {
  HighEntropyAddresses = 0x20,
  DynamicBase = 0x40,
  NoExecute = 0x100,
  TerminalServerAware = 0x8000,
}

/** The usual ones. Windows gives an image all of its entropy only if that asks for an address above 4 GiB. */
const EXECUTABLE_BASE: u64 = 0x1_4000_0000;
const DLL_BASE: u64 = 0x1_8000_0000;
const FILE_ALIGNMENT: i32 = 512;
const DOS_HEADER_BYTES: i32 = 64;
const OPTIONAL_HEADER_BYTES: i32 = 240;
const PE32_PLUS: u16 = 0x20b;
const CONSOLE_SUBSYSTEM: u16 = 3;
/** What linkers write for any Windows since Vista. One that names a later version must bring a stack cookie. */
const SYSTEM_VERSION: u32 = 6;
const HEAP_RESERVE_BYTES: u64 = 1 << 20;

/** Sections are laid out as they are added, each on the page behind the last. */
export class ImageFile {
  readonly coff: CoffFile = new CoffFile(FILE_ALIGNMENT);
  /** The image's size so far. */
  size: u64 = PE_PAGE_BYTES;
  private readonly directories: ByteWriter = new ByteWriter();

  constructor(readonly isDll: bool) {
    this.directories.zeros(Directory.Count * (sizeof<u64>() as i32));
  }

  /** Where it would like to be loaded. */
  get base(): u64 {
    return this.isDll ? DLL_BASE : EXECUTABLE_BASE;
  }

  /** In memory, `zeroBytes` follow the content. */
  add(name: string, flags: SectionFlags, content: Patchwork, zeroBytes: u32 = 0): Section {
    const section = this.coff.add(name, flags, content);
    section.address = this.size as u32;
    section.loadedBytes = (content.size as u32) + zeroBytes;
    this.size += (content.size + zeroBytes + PE_PAGE_BYTES - 1) & ~((PE_PAGE_BYTES as u64) - 1);
    return section;
  }

  pointTo(directory: Directory, address: u32, size: u32): void {
    this.directories.patch<u64>(directory * (sizeof<u64>() as i32), ((size as u64) << 32) | address);
  }

  /** `entry`: an address in the file, or 0. */
  finish(file: OutputFile, entry: u32): OutputFile {
    const start = writeDosHeader();
    const characteristics =
      Characteristics.Executable | Characteristics.LargeAddressAware | (this.isDll ? Characteristics.Dll : 0);
    const optionalHeader = this.writeOptionalHeader(entry, this.coff.headerBytes(start.length + OPTIONAL_HEADER_BYTES));
    return this.coff.finish(file, start, optionalHeader, characteristics as u16);
  }

  private writeOptionalHeader(entry: u32, headerBytes: u32): ByteWriter {
    const writer = new ByteWriter();
    const protections = LoaderFlags.HighEntropyAddresses | LoaderFlags.DynamicBase | LoaderFlags.NoExecute;
    writer.write<u16>(PE32_PLUS);
    writer.write<u16>(0); // the linker's version
    writer.write<u32>(this.totalBytes(SectionFlags.HasCode));
    writer.write<u32>(this.totalBytes(SectionFlags.HasData));
    writer.write<u32>(this.totalBytes(SectionFlags.HasZeros));
    writer.write<u32>(entry);
    writer.write<u32>(CODE_ADDRESS - BIAS);
    writer.write<u64>(this.base);
    writer.write<u32>(PE_PAGE_BYTES);
    writer.write<u32>(FILE_ALIGNMENT);
    writer.write<u32>(SYSTEM_VERSION);
    writer.write<u32>(0); // the image's own version
    writer.write<u32>(SYSTEM_VERSION); // the subsystem's
    writer.write<u32>(0); // reserved
    writer.write<u32>(this.size as u32);
    writer.write<u32>(headerBytes);
    writer.write<u32>(0); // a checksum, which only drivers and the system's own DLLs need
    writer.write<u16>(CONSOLE_SUBSYSTEM);
    writer.write<u16>((protections | (this.isDll ? 0 : LoaderFlags.TerminalServerAware)) as u16);
    writer.write<u64>(FIRST_THREAD_STACK_BYTES); // reserved, and below committed
    writer.write<u64>(PE_PAGE_BYTES);
    writer.write<u64>(HEAP_RESERVE_BYTES);
    writer.write<u64>(PE_PAGE_BYTES);
    writer.write<u32>(0); // reserved
    writer.write<u32>(Directory.Count);
    writer.bytes(this.directories.start, this.directories.length);
    assert(writer.length === OPTIONAL_HEADER_BYTES);
    return writer;
  }

  private totalBytes(kind: SectionFlags): u32 {
    const sections = this.coff.sections;
    let total = 0;
    for (let i = 0; i < sections.length; i++)
      if (sections[i].flags & kind) total += this.coff.padded(sections[i].loadedBytes);
    return total;
  }
}

/** Of MS-DOS's header, Windows reads only the first field and the last, which leads to its own signature. */
function writeDosHeader(): ByteWriter {
  const writer = new ByteWriter();
  writer.ascii("MZ");
  writer.zeros(DOS_HEADER_BYTES - (sizeof<u32>() as i32) - writer.length);
  writer.write<u32>(DOS_HEADER_BYTES);
  writer.ascii("PE\0\0");
  return writer;
}
