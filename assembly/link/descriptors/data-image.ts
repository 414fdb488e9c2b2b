// Lays out a module's data in the executable, without copying it. Some producers cut their data into a hundred thousand
// segments to leave out runs of zeros; joining these again spares the runtime a record and a call for each.

import { DataSegment, Initializer, InitializerKind, Module, SegmentMode } from "../../frontend/wasm/module/module";
import { Patchwork } from "../patchwork";

/** The most zeros that joining two segments may add to the file. A record of its own takes 28 bytes. */
const LONGEST_GAP: u64 = 64;

/** One or more consecutive active segments, which are applied as one. */
export class DataRun {
  size: u32 = 0;

  constructor(
    readonly memory: i32,
    readonly offset: Initializer,
    /** Where its bytes start in the patchwork. */
    readonly position: u32,
  ) {}
}

export class DataImage {
  readonly runs: DataRun[] = [];
  /** By segment index: where a passive segment's bytes start in the patchwork. */
  readonly passivePositions: Map<i32, u32> = new Map<i32, u32>();
  /** The end of what the runs so far write to memory 0, or all ones if that is not known. */
  private writtenEnd: u64 = 0;
  /** Whether the last run is known to succeed, and ends at `writtenEnd`. */
  private isRunOpen: bool = false;

  constructor(
    private readonly module: Module,
    private readonly bytes: Patchwork,
  ) {
    const segments = module.dataSegments;
    for (let i = 0; i < segments.length; i++) {
      if (segments[i].mode === SegmentMode.Active) this.addActive(segments[i]);
    }
    for (let i = 0; i < segments.length; i++) {
      if (segments[i].mode === SegmentMode.Active) continue;
      this.passivePositions.set(i, bytes.size as u32);
      bytes.borrow(segments[i].start, segments[i].size);
    }
  }

  private addActive(segment: DataSegment): void {
    const offset = segment.offset!;
    const start = offset.value;
    const end = start + (segment.size as u64);
    const isKnown = start <= end && this.isKnownToFit(segment, end);
    // Only above all earlier writes is a gap sure to hold zeros.
    const isOnTop = isKnown && start >= this.writtenEnd;
    const gap = start - this.writtenEnd;
    const isJoined = this.isRunOpen && isOnTop && gap <= LONGEST_GAP;
    if (isJoined) this.bytes.pad(gap as i32);
    else this.runs.push(new DataRun(segment.memory, offset, this.bytes.size as u32));
    this.bytes.borrow(segment.start, segment.size);

    const run = this.runs[this.runs.length - 1];
    run.size = (this.bytes.size as u32) - run.position;
    this.writtenEnd = isKnown ? max(this.writtenEnd, end) : u64.MAX_VALUE;
    this.isRunOpen = isOnTop;
  }

  /** Whether the segment goes to a constant place inside memory 0, and that memory is fresh. */
  private isKnownToFit(segment: DataSegment, end: u64): bool {
    const module = this.module;
    if (segment.memory !== 0 || module.importedMemoryCount > 0) return false;
    // Each new thread applies the segments again.
    if (module.memories[0].isShared) return false;
    return segment.offset!.kind === InitializerKind.Constant && end <= module.memories[0].leastBytes;
  }
}
