// Writes the descriptor that follows a piece of a JIT's code: see model/abi/session.ts.

import { FrameFacts, SiteFacts } from "../../backend/machine/call-site-table";
import { SideTableTag } from "../../backend/machine/fragment";
import { SourcePosition, TreeFrontEnd } from "../../frontend/trees/front-end";
import { Body, Declaration } from "../../frontend/trees/unit";
import { EntryPlace, OsrEntry } from "../../ir/builder/osr";
import { codeOfType } from "../../ir/graph/frame-state";
import { Type } from "../../ir/graph/type";
import { RecordOffset, RecordWriter } from "../../link/descriptors/record-writer";
import { DwarfSections } from "../../link/dwarf/sections";
import { JitObject } from "../../link/formats/output";
import { UnwindTable } from "../../link/formats/pe/unwind";
import {
  AddressPatch,
  CallSite,
  EntryDescriptor,
  PieceDescriptor,
  PositionDescriptor,
  RootRun,
  UnwindRange,
} from "../../model/abi/session";
import { Architecture } from "../../model/platform";
import { printable } from "../../support/text/printable";
import { Utf8Text } from "../../support/utf8-text";
import { Bundle, Part, PartRole } from "./bundle";
import { TreeLines } from "./lines";

export class PieceWriter {
  private readonly records: RecordWriter;
  private readonly descriptor: RecordOffset;
  /** Where each body's file has been written. */
  private readonly files: Map<Body, u32> = new Map<Body, u32>();

  /** The bundle is complete. */
  constructor(
    private readonly bundle: Bundle,
    private readonly frontEnd: TreeFrontEnd,
  ) {
    bundle.relocate();
    bundle.bytes.align(sizeof<u64>());
    const records = new RecordWriter(bundle.bytes.length);
    this.descriptor = records.allocate(offsetof<PieceDescriptor>());
    this.records = records;
  }

  describeFunction(owner: Declaration, label: string, invoker: i32): void {
    const records = this.records;
    const descriptor = this.descriptor;
    records.set(descriptor + offsetof<PieceDescriptor>("functionIndex"), owner.index);
    records.set(descriptor + offsetof<PieceDescriptor>("invoker"), invoker);
    records.text(descriptor + offsetof<PieceDescriptor>("name"), owner.name);
    records.text(descriptor + offsetof<PieceDescriptor>("label"), printable(label));
    this.writeTypes(descriptor + offsetof<PieceDescriptor>("parameters"), owner.parameters);
    this.writeTypes(descriptor + offsetof<PieceDescriptor>("results"), owner.results);
  }

  describeEntry(entry: OsrEntry, localCount: i32): void {
    const record = this.records.record<EntryDescriptor>(this.descriptor + offsetof<PieceDescriptor>("entry"));
    const locals = new StaticArray<Type>(localCount);
    const stack: Type[] = [];
    for (let i = 0; i < entry.values.length; i++) {
      const value = entry.values[i];
      if (value.place === EntryPlace.Local) locals[value.index] = value.type;
      if (value.place === EntryPlace.Stack) stack.push(value.type);
    }
    this.writeTypes(record + offsetof<EntryDescriptor>("locals"), locals);
    this.writeTypes(record + offsetof<EntryDescriptor>("stack"), StaticArray.fromArray<Type>(stack));
  }

  describeToUnwinder(): void {
    const records = this.records;
    const parts = this.bundle.parts;
    const table = new UnwindTable();
    for (let i = 0; i < parts.length; i++) table.add(parts[i].fragment, parts[i].start);
    records.bytes.align(sizeof<u32>());
    const infos = records.addressOf(records.bytes.length);
    records.bytes.bytes(table.infos.start, table.infos.length);
    const entries = table.entries;
    let record = records.list<UnwindRange>(this.descriptor + offsetof<PieceDescriptor>("unwindRanges"), entries.length);
    for (let i = 0; i < entries.length; i++, record += offsetof<UnwindRange>()) {
      records.set(record + offsetof<UnwindRange>("start"), entries.at(i).start);
      records.set(record + offsetof<UnwindRange>("end"), entries.at(i).end);
      records.set(record + offsetof<UnwindRange>("info"), infos + entries.at(i).infoOffset);
    }
  }

  describeToDebuggers(architecture: Architecture): void {
    const records = this.records;
    const parts = this.bundle.parts;
    const object = new JitObject(architecture, this.bundle.target.frameColumns());
    for (let i = 0; i < parts.length; i++)
      object.addFunction(Utf8Text.of(printable(parts[i].name)), parts[i].fragment, parts[i].start);
    let dwarf: DwarfSections | null = null;
    if (parts[0].role === PartRole.Tree) dwarf = new TreeLines(this.frontEnd).describe(parts[0]);
    records.bytes.align(sizeof<u64>());
    const address = records.addressOf(records.bytes.length);
    const file = object.finish(address, dwarf);
    const size = file.size;
    file.readInto(records.rawText(this.descriptor + offsetof<PieceDescriptor>("debugFile"), size), size);
    const fields = object.addressFields;
    const first = records.list<AddressPatch>(this.descriptor + offsetof<PieceDescriptor>("patches"), fields.length);
    for (let i = 0; i < fields.length; i++) records.set(first + i * offsetof<AddressPatch>(), address + fields[i]);
  }

  finish(): ArrayBuffer {
    const bytes = this.bundle.bytes;
    const records = this.records;
    this.writeSites();
    records.bytes.align(sizeof<u32>());
    bytes.bytes(records.bytes.start, records.bytes.length);
    bytes.write<u32>(records.addressOf(this.descriptor));
    return this.bundle.toBuffer();
  }

  private writeTypes(field: RecordOffset, types: StaticArray<Type>): void {
    const codes = this.records.rawText(field, types.length);
    for (let i = 0; i < types.length; i++) store<u8>(codes + i, codeOfType(types[i]));
  }

  private writeSites(): void {
    const parts = this.bundle.parts.filter(
      (part: Part): bool => part.fragment.sideTable(SideTableTag.CallSites) !== null,
    );
    const count = parts.reduce<i32>((sum: i32, part: Part): i32 => sum + factsOf(part).siteCount, 0);
    let record = this.records.list<CallSite>(this.descriptor + offsetof<PieceDescriptor>("sites"), count);
    for (let i = 0; i < parts.length; i++) {
      const frame = factsOf(parts[i]);
      let site = changetype<SiteFacts>(changetype<usize>(frame) + offsetof<FrameFacts>());
      for (let j = 0; j < frame.siteCount; j++, site = site.next, record += offsetof<CallSite>())
        this.writeSite(record, parts[i], frame, site);
    }
  }

  private writeSite(record: RecordOffset, part: Part, frame: FrameFacts, site: SiteFacts): void {
    const records = this.records;
    records.set(record + offsetof<CallSite>("returnOffset"), part.start + site.returnOffset);
    records.set(record + offsetof<CallSite>("frameBytes"), site.frameBytes);
    records.set(record + offsetof<CallSite>("poppedBytes"), part.fragment.poppedBytes);
    if (part.role === PartRole.Entry) records.set(record + offsetof<CallSite>("outerExit"), frame.reservedDistance);
    const count = site.rootCount + i32(frame.rootWords > 0);
    let run = records.list<RootRun>(record + offsetof<CallSite>("roots"), count);
    for (let i = 0; i < count; i++, run += offsetof<RootRun>()) {
      records.set(run + offsetof<RootRun>("distance"), i < site.rootCount ? site.root(i) : frame.reservedDistance);
      records.set(run + offsetof<RootRun>("count"), i < site.rootCount ? 1 : frame.rootWords);
    }
    if (part.role === PartRole.Tree)
      this.writePositions(record + offsetof<CallSite>("positions"), this.frontEnd.locate(site.origin));
  }

  private writePositions(field: RecordOffset, positions: SourcePosition[]): void {
    const records = this.records;
    let record = records.list<PositionDescriptor>(field, positions.length);
    for (let i = 0; i < positions.length; i++, record += offsetof<PositionDescriptor>()) {
      const body = positions[i].body;
      const file = record + offsetof<PositionDescriptor>("file");
      records.set(record + offsetof<PositionDescriptor>("functionIndex"), body.owner.index);
      records.set(record + offsetof<PositionDescriptor>("line"), positions[i].line);
      records.set(record + offsetof<PositionDescriptor>("column"), positions[i].column);
      if (this.files.has(body)) {
        records.linkList(file, this.files.get(body), String.UTF8.byteLength(body.file));
      } else {
        this.files.set(body, records.addressOf(records.bytes.length));
        records.text(file, body.file);
      }
    }
  }
}

function factsOf(part: Part): FrameFacts {
  return changetype<FrameFacts>(part.fragment.sideTable(SideTableTag.CallSites)!.start);
}
