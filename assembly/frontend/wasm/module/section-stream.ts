// Cuts a module that arrives in chunks of any size into whole sections. Custom sections that nobody asks for are
// dropped as they pass, and a size in a header is only believed as far as the bytes seen so far back it.

import { ByteReader } from "../../../support/byte-reader";
import { ByteWriter } from "../../../support/byte-writer";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { MAX_MODULE_BYTES } from "./limits";
import { checkUtf8 } from "./names";
import { checkPreamble, failCutShort, PREAMBLE_BYTES } from "./preamble";
import { isInOrder, SectionId, sectionName } from "./sections";

/** A buffer is at most this many times the bytes in it. The copies left behind add up to 1/7 of the section. */
const GROWTH_FACTOR: u32 = 8;
const LONGEST_NUMBER: i32 = 5;
const SIGNIFICANT_NAME_BYTES: i32 = 64;

/** What the next bytes belong to. */
const enum Part {
  Preamble,
  SectionId,
  SectionSize,
  CustomNameSize,
  CustomName,
  Content,
  DroppedContent,
}

export abstract class SectionStream {
  private part: Part = Part.Preamble;
  /** The file offset and the size of the current part. A number's size grows until its last byte is seen. */
  private partOffset: u32 = 0;
  private partSize: u32 = PREAMBLE_BYTES;
  private gathered: ByteWriter = new ByteWriter();
  protected bytesSeen: u32 = 0;
  private readonly reader: ByteReader = new ByteReader();

  private section: SectionId = SectionId.Custom;
  private sectionEnd: u64 = 0;
  private lastOrderedSection: SectionId = SectionId.Custom;

  /** Notes that a custom section begins, and says whether to gather its content. */
  protected abstract beginCustomSection(name: string): bool;

  /** Takes a section's content, less the name of a custom one. The bytes last as long as `storage` is kept. */
  protected abstract acceptSection(id: SectionId, content: ByteReader, storage: Object): void;

  /** For a module inside a component, before its first byte: offsets are then those in the file. */
  startAt(offset: u32): void {
    this.bytesSeen = offset;
    this.partOffset = offset;
  }

  feed(start: usize, size: i32): void {
    if ((this.bytesSeen as u64) + (size as u64) > (MAX_MODULE_BYTES as u64)) {
      fail(FailureKind.Limit, "the module is larger than the limit of 1 GiB", MAX_MODULE_BYTES);
    }
    let used: u32 = 0;
    while (!hasFailed()) {
      const missing = this.partOffset + this.partSize - this.bytesSeen;
      const count = min(missing, (size as u32) - used);
      if (this.part !== Part.DroppedContent) this.gather(start + used, count);
      used += count;
      this.bytesSeen += count;
      if (count < missing) return;
      this.completePart();
    }
  }

  /** Checks that the input may end here. */
  protected close(): void {
    if (this.part === Part.Preamble) checkPreamble(this.gathered.start, this.gathered.length);
    else if (this.part !== Part.SectionId) failCutShort(`its ${sectionName(this.section)}`, this.bytesSeen);
  }

  private gather(source: usize, count: u32): void {
    const needed = max<u32>(this.gathered.length + count, 1);
    let capacity = this.partSize;
    while (capacity / GROWTH_FACTOR >= needed) capacity /= GROWTH_FACTOR;
    this.gathered.reserve(capacity);
    this.gathered.bytes(source, count);
  }

  private expect(part: Part, size: u32): void {
    this.part = part;
    this.partOffset = this.bytesSeen;
    this.partSize = size;
    this.gathered.length = 0;
  }

  private completePart(): void {
    const reader = this.reader.open(this.gathered.start, this.gathered.length, this.partOffset);
    switch (this.part) {
      case Part.Preamble:
        checkPreamble(reader.cursor, PREAMBLE_BYTES);
        this.expect(Part.SectionId, 1);
        break;
      case Part.SectionId:
        this.beginSection(reader.byte());
        break;
      case Part.SectionSize:
        if (this.isNumberComplete()) this.beginContent(reader.unsigned32());
        break;
      case Part.CustomNameSize:
        if (this.isNumberComplete()) this.expectInSection(Part.CustomName, reader.unsigned32());
        break;
      case Part.CustomName:
        checkUtf8(reader.cursor, reader.remaining, reader.offset);
        this.expectRestOfSection(this.beginCustomSection(this.customName()));
        break;
      case Part.Content:
        this.acceptSection(this.section, reader, this.gathered);
        this.gathered = new ByteWriter();
        this.expect(Part.SectionId, 1);
        break;
      case Part.DroppedContent:
        this.expect(Part.SectionId, 1);
        break;
    }
  }

  /** Asks for one more byte if the LEB128 number being gathered goes on. */
  private isNumberComplete(): bool {
    const length = this.gathered.length;
    if (length === LONGEST_NUMBER || this.gathered.read<u8>(length - 1) < 0x80) return true;
    this.partSize++;
    return false;
  }

  /** The gathered name, or as much as tells it from any name that has a meaning. */
  private customName(): string {
    return String.UTF8.decodeUnsafe(this.gathered.start, min(this.gathered.length, SIGNIFICANT_NAME_BYTES));
  }

  private beginSection(code: u32): void {
    const id = code as SectionId;
    const last = this.lastOrderedSection;
    if (id >= SectionId.Count) {
      fail(FailureKind.Malformed, `malformed section id ${code}`, this.partOffset);
      return;
    }
    if (id !== SectionId.Custom) {
      if (!isInOrder(last, id)) {
        fail(FailureKind.Malformed, `unexpected ${sectionName(id)} after the ${sectionName(last)}`, this.partOffset);
      }
      this.lastOrderedSection = id;
    }
    this.section = id;
    this.expect(Part.SectionSize, 1);
  }

  private beginContent(size: u32): void {
    this.sectionEnd = (this.bytesSeen as u64) + (size as u64);
    // A section that would end past the limit is cut short or too large. Only the bytes to come can tell which.
    if (this.sectionEnd > (MAX_MODULE_BYTES as u64)) this.expect(Part.DroppedContent, MAX_MODULE_BYTES);
    else if (this.section === SectionId.Custom) this.expectInSection(Part.CustomNameSize, 1);
    else this.expectRestOfSection(true);
  }

  private expectInSection(part: Part, size: u32): void {
    if ((this.bytesSeen as u64) + (size as u64) > this.sectionEnd) {
      fail(FailureKind.Malformed, "length out of bounds: a custom section ends inside its name", this.partOffset);
    }
    this.expect(part, size);
  }

  private expectRestOfSection(isWanted: bool): void {
    this.expect(isWanted ? Part.Content : Part.DroppedContent, (this.sectionEnd as u32) - this.bytesSeen);
  }
}
