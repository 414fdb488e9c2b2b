// Decodes and validates a component, all but its modules' function bodies, from chunks of any size. A module's bytes go
// on to a decoder of its own as they come, custom sections are dropped, and any other section is gathered and then read.

import { ByteReader } from "../../../support/byte-reader";
import { ByteWriter } from "../../../support/byte-writer";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { MAX_MODULE_BYTES, readCount } from "../../wasm/module/limits";
import { ModuleDecoder } from "../../wasm/module/module-decoder";
import { checkUtf8 } from "../../wasm/module/names";
import { isComponentPreamble, PREAMBLE_BYTES } from "../../wasm/module/preamble";
import { ComponentDefinition, ComponentFile, ModuleDefinition } from "../component";
import { ComponentFeature } from "../features";
import { MAX_ITEMS, STEPS_PER_MODULE } from "../limits";
import { Sort } from "../types/type";
import { readCanon } from "./canon";
import { CoreTypes } from "./core-types";
import { readAlias, readExport, readImport } from "./externs";
import { readCoreInstance, readInstance } from "./instances";
import { readCoreType } from "./module-types";
import { beginItem, refuseItem, rejectByte } from "./problems";
import { Scope, ScopeKind } from "./scope";
import { readTypeDefinition } from "./type-definitions";

const enum ComponentSection {
  Custom,
  Module,
  CoreInstance,
  CoreType,
  Component,
  Instance,
  Alias,
  Type,
  Canon,
  Start,
  Import,
  Export,
  Value,
}

/** What the next bytes belong to. */
const enum Piece {
  Preamble,
  SectionId,
  SectionSize,
  CustomNameSize,
  CustomName,
  Content,
  Module,
  Dropped,
}

const LONGEST_NUMBER: i32 = 5;

export class ComponentDecoder {
  /** See `ModuleDecoder.keepSource`. */
  keepsSources: bool = false;
  private readonly file: ComponentFile;
  private scope: Scope;
  /** Where each nested component that is open ends. */
  private readonly ends: u64[] = [];
  private module: ModuleDecoder | null = null;

  private piece: Piece = Piece.Preamble;
  private pieceStart: u64 = 0;
  private pieceEnd: u64 = PREAMBLE_BYTES;
  private readonly gathered: ByteWriter = new ByteWriter();
  private bytesSeen: u64 = 0;
  private section: ComponentSection = ComponentSection.Custom;
  private sectionEnd: u64 = 0;

  constructor() {
    const file = new ComponentFile();
    this.file = file;
    this.scope = new Scope(ScopeKind.Component, null, file.root, new CoreTypes(), file.budget);
  }

  feed(start: usize, size: i32): void {
    if (this.bytesSeen + (size as u64) > (MAX_MODULE_BYTES as u64))
      fail(FailureKind.Limit, "the component is larger than the limit of 1 GiB", MAX_MODULE_BYTES);
    let used = 0;
    while (!hasFailed()) {
      const count = min(this.pieceEnd - this.bytesSeen, (size - used) as u64) as i32;
      if (this.piece === Piece.Module) this.module!.feed(start + used, count);
      else if (this.piece !== Piece.Dropped) this.gathered.bytes(start + used, count);
      used += count;
      this.bytesSeen += count;
      if (this.bytesSeen < this.pieceEnd || hasFailed()) return;
      this.completePiece();
    }
  }

  /** Ends the input. Null if a failure is pending. */
  finish(): ComponentFile | null {
    if (this.piece !== Piece.SectionId || this.ends.length > 0)
      fail(FailureKind.Malformed, "the component is cut short; download or build it again", this.bytesSeen as i32);
    return hasFailed() ? null : this.file;
  }

  private completePiece(): void {
    const reader = new ByteReader().open(this.gathered.start, this.gathered.length, this.pieceStart as i32);
    beginItem(this.pieceStart as i32);
    switch (this.piece) {
      case Piece.Preamble:
        if (!isComponentPreamble(reader.cursor)) reader.reject("expected the header of a component");
        break;
      case Piece.SectionId:
        this.section = reader.byte() as ComponentSection;
        if (this.section > ComponentSection.Value) rejectByte(reader, this.section, "section id");
        this.expect(Piece.SectionSize, 1, this.componentEnd);
        return;
      case Piece.SectionSize:
        if (this.isNumberComplete(this.componentEnd)) this.beginSection(reader.unsigned32());
        return;
      case Piece.CustomNameSize:
        if (this.isNumberComplete(this.sectionEnd)) this.expect(Piece.CustomName, reader.unsigned32(), this.sectionEnd);
        return;
      case Piece.CustomName:
        checkUtf8(reader.cursor, reader.remaining, reader.offset);
        this.expect(Piece.Dropped, this.sectionEnd - this.bytesSeen, this.sectionEnd);
        return;
      case Piece.Content:
        readSection(this.section, reader, this.scope);
        break;
      case Piece.Module:
        this.addModule();
        break;
    }
    while (this.bytesSeen === this.componentEnd) this.closeComponent();
    this.expect(Piece.SectionId, 1, this.componentEnd);
  }

  private get componentEnd(): u64 {
    return this.ends.length > 0 ? this.ends[this.ends.length - 1] : u64.MAX_VALUE;
  }

  private expect(piece: Piece, size: u64, bound: u64): void {
    this.piece = piece;
    this.pieceStart = this.bytesSeen;
    this.pieceEnd = this.bytesSeen + size;
    this.gathered.length = 0;
    this.checkBound(this.pieceEnd, bound);
  }

  private checkBound(end: u64, bound: u64): void {
    if (end > bound) fail(FailureKind.Malformed, "unexpected end of section", this.bytesSeen as i32);
  }

  /** Asks for one more byte if the LEB128 number being gathered goes on. */
  private isNumberComplete(bound: u64): bool {
    const length = this.gathered.length;
    if (length === LONGEST_NUMBER || this.gathered.read<u8>(length - 1) < 0x80) return true;
    this.checkBound(++this.pieceEnd, bound);
    return false;
  }

  private beginSection(size: u32): void {
    const end = this.bytesSeen + (size as u64);
    this.sectionEnd = end;
    this.checkBound(end, this.componentEnd);
    if (this.section === ComponentSection.Custom) {
      this.expect(Piece.CustomNameSize, 1, end);
    } else if (this.section === ComponentSection.Component) {
      this.scope = this.scope.open(ScopeKind.Component);
      this.ends.push(end);
      this.expect(Piece.Preamble, PREAMBLE_BYTES, end);
    } else if (this.section === ComponentSection.Module) {
      this.file.budget.spend(STEPS_PER_MODULE);
      this.module = new ModuleDecoder().keepSource(this.keepsSources);
      this.module!.startAt(this.bytesSeen as u32);
      this.expect(Piece.Module, size, end);
    } else {
      this.expect(Piece.Content, size, end);
    }
  }

  private addModule(): void {
    const module = this.module!.finish();
    const type = module ? this.scope.coreTypes.typeOfModule(module) : null;
    this.module = null;
    if (!module || !type) return;
    const size = (this.pieceEnd - this.pieceStart) as u32;
    this.scope.add(Sort.Module, type, new ModuleDefinition(module, this.file.modules.push(module) - 1, size));
  }

  private closeComponent(): void {
    const inner = this.scope;
    this.ends.pop();
    this.scope = inner.parent!;
    this.scope.add(Sort.Component, inner.close(), new ComponentDefinition(inner.component));
  }
}

function readSection(section: ComponentSection, reader: ByteReader, scope: Scope): void {
  if (section === ComponentSection.Start || section === ComponentSection.Value) refuseItem(ComponentFeature.Values);
  for (let left = readCount(reader, MAX_ITEMS, "entries"); left > 0 && !hasFailed(); left--) {
    beginItem(reader.offset);
    if (section === ComponentSection.CoreInstance) readCoreInstance(reader, scope);
    else if (section === ComponentSection.CoreType) readCoreType(reader, scope);
    else if (section === ComponentSection.Instance) readInstance(reader, scope);
    else if (section === ComponentSection.Alias) readAlias(reader, scope);
    else if (section === ComponentSection.Type) readTypeDefinition(reader, scope);
    else if (section === ComponentSection.Canon) readCanon(reader, scope);
    else if (section === ComponentSection.Import) readImport(reader, scope);
    else readExport(reader, scope);
  }
  if (!reader.atEnd) reader.reject("section size mismatch: the section goes on after its last entry");
}
