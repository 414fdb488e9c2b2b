// A library in the archive format of Microsoft's "PE Format": two indices of its symbols, long names, and the members.

import { ByteWriter } from "../../../support/byte-writer";

const SIGNATURE: string = "!<arch>\n";
const MEMBER_HEADER_BYTES: i32 = 60;
const MEMBER_NAME_BYTES: i32 = 16;
const NEWLINE: u8 = 10;

class IndexEntry {
  constructor(
    readonly name: string,
    readonly member: i32,
  ) {}
}

/** All members have one name, as those of an import library do. */
export class Archive {
  private readonly members: ByteWriter = new ByteWriter();
  /** Of each member in `members`. */
  private readonly offsets: i32[] = [];
  private readonly entries: IndexEntry[] = [];

  constructor(private readonly memberName: string) {}

  private get hasLongName(): bool {
    return String.UTF8.byteLength(this.memberName) >= MEMBER_NAME_BYTES;
  }

  /** The second index numbers members in 16 bits. A library with more is one of GNU's kind, which has only the first. */
  private get hasSortedIndex(): bool {
    return this.offsets.length <= (u16.MAX_VALUE as i32);
  }

  /** `symbols`: those that it defines. */
  add(content: ByteWriter, symbols: string[]): void {
    for (let i = 0; i < symbols.length; i++) this.entries.push(new IndexEntry(symbols[i], this.offsets.length));
    this.offsets.push(this.members.length);
    writeMember(this.members, this.hasLongName ? "/0" : `${this.memberName}/`, content);
  }

  finish(): ByteWriter {
    // The indices hold offsets that depend on their own size.
    const file = this.writeFront(this.writeFront(0).length);
    file.bytes(this.members.start, this.members.length);
    return file;
  }

  private writeFront(membersOffset: i32): ByteWriter {
    const front = new ByteWriter();
    front.ascii(SIGNATURE);
    writeMember(front, "/", this.writePlainIndex(membersOffset));
    if (this.hasSortedIndex) writeMember(front, "/", this.writeSortedIndex(membersOffset));
    if (this.hasLongName) {
      const names = new ByteWriter();
      names.utf8(this.memberName + (this.hasSortedIndex ? "\0" : "/\n"));
      writeMember(front, "//", names);
    }
    return front;
  }

  /** Its numbers are big-endian. */
  private writePlainIndex(membersOffset: i32): ByteWriter {
    const entries = this.entries;
    const index = new ByteWriter();
    index.write<u32>(bswap<u32>(entries.length));
    for (let i = 0; i < entries.length; i++)
      index.write<u32>(bswap<u32>(membersOffset + this.offsets[entries[i].member]));
    return writeNames(index, entries);
  }

  private writeSortedIndex(membersOffset: i32): ByteWriter {
    const entries = this.entries.slice(0);
    entries.sort((a: IndexEntry, b: IndexEntry): i32 => i32(a.name > b.name) - i32(a.name < b.name));
    const index = new ByteWriter();
    index.write<u32>(this.offsets.length);
    for (let i = 0; i < this.offsets.length; i++) index.write<u32>(membersOffset + this.offsets[i]);
    index.write<u32>(entries.length);
    for (let i = 0; i < entries.length; i++) index.write<u16>((entries[i].member + 1) as u16);
    return writeNames(index, entries);
  }
}

function writeNames(index: ByteWriter, entries: IndexEntry[]): ByteWriter {
  for (let i = 0; i < entries.length; i++) {
    index.utf8(entries[i].name);
    index.byte(0);
  }
  return index;
}

function writeMember(file: ByteWriter, name: string, content: ByteWriter): void {
  const start = file.length;
  writeField(file, name, MEMBER_NAME_BYTES);
  writeField(file, "0", 12); // the time
  writeField(file, "", 12); // the owner and the group
  writeField(file, "0", 8); // the mode
  writeField(file, `${content.length}`, 10);
  file.ascii("`\n");
  assert(file.length - start === MEMBER_HEADER_BYTES);
  file.bytes(content.start, content.length);
  file.align(2, NEWLINE);
}

function writeField(file: ByteWriter, text: string, width: i32): void {
  file.utf8(text + " ".repeat(width - String.UTF8.byteLength(text)));
}
