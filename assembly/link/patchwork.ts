// Output that is described rather than copied: a list of stretches of memory, each followed by some padding. Code, data
// and names stay where they are until the host reads them, a chunk at a time.

import { ByteWriter } from "../support/byte-writer";
import { Digest } from "../support/digest";

/** Long text is kept in pieces of about this size, so that none is copied as it grows. */
export const TEXT_PIECE_BYTES: i32 = 1 << 20;

@unmanaged
class Piece {
  source!: usize;
  size!: i32;
  padding!: i32;
}

export class Patchwork {
  size: u64 = 0;
  private readonly pieces: ByteWriter = new ByteWriter();
  private readonly writers: ByteWriter[] = [];
  /** Where reading stands: the offset of a piece in `pieces`, and an offset in that piece. */
  private nextPiece: i32 = 0;
  private nextByte: i32 = 0;

  constructor(private readonly filler: u8 = 0) {}

  static of(writer: ByteWriter): Patchwork {
    const patchwork = new Patchwork();
    patchwork.adopt(writer);
    return patchwork;
  }

  /** Makes room for so many more pieces. */
  expect(count: i32): void {
    this.pieces.expect(count * (offsetof<Piece>() as i32));
  }

  /** Appends bytes that the caller keeps alive. */
  borrow(source: usize, size: i32): void {
    const piece = changetype<Piece>(this.pieces.extend(offsetof<Piece>() as i32));
    piece.source = source;
    piece.size = size;
    piece.padding = 0;
    this.size += size;
  }

  /** Appends the content of a writer that will grow no more. */
  adopt(writer: ByteWriter): void {
    this.writers.push(writer);
    this.borrow(writer.start, writer.length);
  }

  /** Appends a copy of a writer's content, and empties the writer. */
  moveFrom(writer: ByteWriter): void {
    const piece = new ByteWriter();
    piece.bytes(writer.start, writer.length);
    this.adopt(piece);
    writer.length = 0;
  }

  /** Appends all of another, which has the same filler. */
  repeat(other: Patchwork): void {
    for (let i = 0; i < other.writers.length; i++) this.writers.push(other.writers[i]);
    this.pieces.bytes(other.pieces.start, other.pieces.length);
    this.size += other.size;
  }

  pad(count: i32): void {
    if (this.pieces.length === 0) this.borrow(0, 0);
    this.pieceAt(this.pieces.length - (offsetof<Piece>() as i32)).padding += count;
    this.size += count;
  }

  /** Pads up to the next multiple of `alignment`, a power of two. */
  align(alignment: i32): void {
    this.pad(-(this.size as i32) & (alignment - 1));
  }

  /** Copies the next bytes to `target` and returns their number, which is `room` unless they run out. */
  read(target: usize, room: i32): i32 {
    let done = 0;
    while (done < room && this.nextPiece < this.pieces.length) {
      const piece = this.pieceAt(this.nextPiece);
      const at = this.nextByte;
      const end = piece.size + piece.padding;
      const count = min(room - done, (at < piece.size ? piece.size : end) - at);
      if (at < piece.size) memory.copy(target + done, piece.source + at, count);
      else memory.fill(target + done, this.filler, count);
      done += count;
      this.nextByte = at + count;
      if (this.nextByte < end) continue;
      this.nextPiece += offsetof<Piece>() as i32;
      this.nextByte = 0;
    }
    return done;
  }

  addTo(digest: Digest): void {
    for (let offset = 0; offset < this.pieces.length; offset += offsetof<Piece>() as i32) {
      const piece = this.pieceAt(offset);
      digest.add(piece.source, piece.size);
      for (let i = 0; i < piece.padding; i++) digest.addByte(this.filler);
    }
  }

  private pieceAt(offset: i32): Piece {
    return changetype<Piece>(this.pieces.start + offset);
  }
}

/** A finished file, read once from front to back. */
export class OutputFile {
  size: i32 = 0;
  private unread: i32 = 0;
  private readonly parts: Patchwork[] = [];
  private readonly retained: Object[] = [];

  append(part: Patchwork): void {
    this.parts.push(part);
    this.size += part.size as i32;
    this.unread += part.size as i32;
  }

  /** Keeps alive something that a part borrows from. */
  retain(owner: Object): void {
    this.retained.push(owner);
  }

  read(maxBytes: i32): ArrayBuffer {
    const size = min(maxBytes, this.unread);
    const chunk = __new(size, idof<ArrayBuffer>());
    this.readInto(chunk, size);
    return changetype<ArrayBuffer>(chunk);
  }

  appendTo(writer: ByteWriter, maxBytes: i32): void {
    const size = min(maxBytes, this.unread);
    this.readInto(writer.extend(size), size);
  }

  readInto(target: usize, room: i32): i32 {
    const size = min(room, this.unread);
    for (let i = 0, done = 0; done < size; i++) done += this.parts[i].read(target + done, size - done);
    this.unread -= size;
    return size;
  }
}
