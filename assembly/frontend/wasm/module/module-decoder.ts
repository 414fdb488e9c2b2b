// Decodes and validates everything in a module but the function bodies, from chunks of any size. Of the input it keeps
// only code, data, names, branch hints and, if asked to, the DWARF that Gyre reads.

import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { DEBUG_SECTION_NAMES, DebugSection } from "../../dwarf/sections";
import { BRANCH_HINT_SECTION, readBranchHints } from "./branch-hints";
import {
  readCodeSection,
  readExportSection,
  readFunctionSection,
  readGlobalSection,
  readImportSection,
  readMemorySection,
  readStartSection,
  readTableSection,
  readTagSection,
} from "./declarations";
import { Import, Module, NO_INDEX } from "./module";
import { nameFunctions } from "./names";
import { SectionStream } from "./section-stream";
import { SectionId, sectionName } from "./sections";
import { readDataSection, readElementSection } from "./segments";
import { Source } from "./source-map";
import { readTypeSection } from "./type-section";

export class ModuleDecoder extends SectionStream {
  private readonly module: Module = new Module();
  private readonly nameSection: ByteReader = new ByteReader();
  private readonly hintSection: ByteReader = new ByteReader();
  /** Where the custom section that is being gathered goes. */
  private customSection: ByteReader | null = null;
  private debugSection: i32 = NO_INDEX;
  private source: Source | null = null;
  private declaredDataCount: u32 = 0;
  private hasLinkingSection: bool = false;

  /** `isRuntime`: whether this is Gyre's own runtime rather than a user's module. */
  constructor(readonly isRuntime: bool = false) {
    super();
  }

  /** Before the first byte: whether backtraces and debuggers are to place code in this module and its source. */
  keepSource(isKept: bool): ModuleDecoder {
    this.source = null;
    if (isKept) this.source = new Source();
    return this;
  }

  /** Ends the input. Null if a failure is pending. */
  finish(): Module | null {
    this.close();
    this.checkCounts();
    if (this.isObjectFile()) {
      fail(FailureKind.Unlinkable, "this is an unlinked object file; link it first, with wasm-ld or clang without -c");
    }
    if (hasFailed()) return null;
    nameFunctions(this.module, this.nameSection);
    readBranchHints(this.hintSection, this.module);
    this.module.sourceMap.addPortion(0, this.source, this.module.memories.length > 0 ? 0 : NO_INDEX);
    return this.module;
  }

  protected beginCustomSection(name: string): bool {
    if (name === "linking") this.hasLinkingSection = true;
    const section = name === "name" ? this.nameSection : name === BRANCH_HINT_SECTION ? this.hintSection : null;
    this.customSection = section;
    const source = this.source;
    this.debugSection = source ? DEBUG_SECTION_NAMES.indexOf(name) : NO_INDEX;
    if (this.debugSection !== NO_INDEX) return source!.sections.sizes[this.debugSection] === 0;
    return section !== null && section.atEnd;
  }

  protected acceptSection(id: SectionId, content: ByteReader, storage: Object): void {
    if (id === SectionId.Code || id === SectionId.Data || id === SectionId.Custom) this.module.retained.push(storage);
    this.readSection(id, content);
    if (!content.atEnd) content.reject(`section size mismatch: the ${sectionName(id)} goes on after its last entry`);
  }

  private readSection(id: SectionId, reader: ByteReader): void {
    const module = this.module;
    const source = this.source;
    switch (id) {
      case SectionId.Type:
        readTypeSection(reader, module);
        break;
      case SectionId.Import:
        readImportSection(reader, module);
        break;
      case SectionId.Function:
        readFunctionSection(reader, module);
        break;
      case SectionId.Table:
        readTableSection(reader, module);
        break;
      case SectionId.Memory:
        readMemorySection(reader, module);
        break;
      case SectionId.Tag:
        readTagSection(reader, module);
        break;
      case SectionId.Global:
        readGlobalSection(reader, module);
        break;
      case SectionId.Export:
        readExportSection(reader, module);
        break;
      case SectionId.Start:
        readStartSection(reader, module);
        break;
      case SectionId.Element:
        readElementSection(reader, module);
        break;
      case SectionId.DataCount:
        module.hasDataCount = true;
        this.declaredDataCount = reader.unsigned32();
        break;
      case SectionId.Code:
        if (source) {
          source.codeOffset = reader.offset;
          source.codeSize = reader.remaining as u32;
        }
        readCodeSection(reader, module);
        break;
      case SectionId.Data:
        readDataSection(reader, module);
        break;
      case SectionId.Custom:
        // Names and hints may come before their functions, so they wait for the end.
        if (this.customSection) this.customSection!.open(reader.cursor, reader.remaining, reader.offset);
        else source!.sections.set(this.debugSection as DebugSection, reader.cursor, reader.remaining as u32);
        reader.cursor = reader.end;
        break;
    }
  }

  private checkCounts(): void {
    const module = this.module;
    const functionCount = module.functionCount - module.importedFunctionCount;
    this.checkCount(functionCount, module.bodies.sizes.length, "functions", SectionId.Code);
    if (module.hasDataCount) {
      this.checkCount(this.declaredDataCount, module.dataSegments.length, "data segments", SectionId.Data);
    }
  }

  private checkCount(declared: u32, found: u32, what: string, section: SectionId): void {
    if (declared === found) return;
    const name = sectionName(section);
    const problem = found === 0 ? `has no ${name}; it may be cut short` : `its ${name} has ${found}`;
    fail(FailureKind.Malformed, `the module declares ${declared} ${what} but ${problem}`, this.bytesSeen);
  }

  /** A linked module may keep its `linking` section too (`--emit-relocs`), but not the placeholder for its memory. */
  private isObjectFile(): bool {
    return (
      this.hasLinkingSection && this.module.imports.some((entry: Import): bool => entry.name === "__linear_memory")
    );
  }
}
