// What a linker hands to the writers of files: relocated code, and behind it what that code reads. Nothing in it is
// written at run time, and it works at any address that keeps its offset in a page.

import { FileFormat } from "../model/platform";
import { CodeLayout } from "./code-layout";
import { RecordWriter } from "./descriptors/record-writer";
import { DwarfSections } from "./dwarf/sections";
import { Names } from "./names";
import { OutputFile, Patchwork } from "./patchwork";

/** An image's addresses count from here, since 0 stands for no address. */
export const BASE_ADDRESS: u32 = 0x40_0000;
/** Code reaches all of its image, and an instance behind that, by signed distances of 32 bits. */
const IMAGE_LIMIT: u32 = 0x6000_0000;
/** Past a file's headers, at the start of a cache line. */
export const CODE_ADDRESS: u32 = BASE_ADDRESS + 512;
/** The largest page of any target. Segments share a page of the file and are set this far apart in memory instead. */
export const SEGMENT_ALIGNMENT: u32 = 0x1_0000;
/** Code keeps its place in a cache line. */
export const CODE_LINE_BYTES: i32 = 64;
/** The size of every part is a multiple of this. */
export const PART_ALIGNMENT: i32 = 16;
/** In a PE file the code starts a page, and each section starts on the page behind the last. */
export const PE_PAGE_BYTES: u32 = 4096;
/** The most bytes of code and read-only parts in any format. */
export const MOST_PART_BYTES: u32 = IMAGE_LIMIT - CODE_ADDRESS - SEGMENT_ALIGNMENT;

/** Where the read-only parts start: behind the layout's code, and never at its very end. */
export function readOnlyAddress(layout: CodeLayout): u32 {
  const codeSize = layout.code.size as u32;
  const isPe = layout.runtime.model.platform.fileFormat === FileFormat.Pe;
  return CODE_ADDRESS + (isPe ? (codeSize & ~(PE_PAGE_BYTES - 1)) + PE_PAGE_BYTES : codeSize + SEGMENT_ALIGNMENT);
}

/** A function or a constant that other programs may name. */
export class PublicSymbol {
  constructor(
    /** In ASCII. */
    readonly name: string,
    readonly address: u32,
    readonly size: u32,
  ) {}
}

/** The parts lie in this order: the layout's code from `CODE_ADDRESS`, `names` from `namesAddress`, `constants`. */
export class Image {
  /** Where an executable starts. */
  entry: u32 = 0;
  /** The room that an executable needs behind the image for a static instance. Writing it decides where that is. */
  instanceBytes: u32 = 0;
  readonly publicSymbols: PublicSymbol[] = [];
  /** Functions of the host process, for a shared library. Writing that decides where their addresses will be. */
  importedNames: string[] = [];
  importSlotsAddress: u32 = 0;
  /** For debuggers, with addresses as the file will count them. */
  dwarf: DwarfSections | null = null;
  /** If it has a JIT: the function through which that notifies debuggers. The file then has a list for them. */
  debuggerHook: u32 = 0;
  private readonly owners: Object[] = [];

  /** `records` have been adopted by `constants`. */
  constructor(
    readonly layout: CodeLayout,
    readonly names: Names,
    readonly constants: Patchwork,
    readonly records: RecordWriter,
  ) {}

  get namesAddress(): u32 {
    return readOnlyAddress(this.layout);
  }

  get constantsAddress(): u32 {
    return this.namesAddress + (this.names.bytes.size as u32);
  }

  get endAddress(): u32 {
    return this.constantsAddress + (this.constants.size as u32);
  }

  isInCode(address: u32): bool {
    return address <= this.layout.endAddress;
  }

  /** The names and the constants as one. */
  readOnlyParts(): Patchwork {
    const parts = new Patchwork();
    parts.repeat(this.names.bytes);
    parts.repeat(this.constants);
    return parts;
  }

  publish(name: string, address: u32, size: u32): void {
    this.publicSymbols.push(new PublicSymbol(name, address, size));
  }

  /** Keeps alive something that a part borrows from. */
  retain(owner: Object): void {
    this.owners.push(owner);
  }

  /** An empty file that may borrow from the image. */
  newFile(): OutputFile {
    const file = new OutputFile();
    file.retain(this.layout.slabs);
    file.retain(this.owners);
    return file;
  }
}
