// Gathers what a walk over a JIT's frames must know of each call, as `SideTableTag.CallSites` describes. No reference
// is in a register then, so the walk needs no saved ones.

import { Origin } from "../../ir/graph/node";
import { allocate, unset } from "../../support/arena";
import { ByteWriter } from "../../support/byte-writer";
import { Vector } from "../../support/vector";
import { MachineCode, StackMap } from "./code";
import { CodeBuffer, CodeLabel, SideTableSource } from "./code-buffer";
import { SideTableTag } from "./fragment";
import { firstReservedWord } from "./frame-areas";
import { indexOf, WORD_BYTES } from "./location";

/** Distances are in bytes below the frame's top. */
@unmanaged
export class FrameFacts {
  reservedDistance!: u32;
  /** So many of the reserved words hold references. */
  rootWords!: u32;
  siteCount!: i32;
}

/** The distances of its references follow it. */
@unmanaged
export class SiteFacts {
  returnOffset!: u32;
  origin!: Origin;
  frameBytes!: u32;
  rootCount!: i32;

  get next(): SiteFacts {
    return changetype<SiteFacts>(changetype<usize>(this) + offsetof<SiteFacts>() + this.rootCount * sizeof<u32>());
  }

  root(index: i32): u32 {
    return load<u32>(changetype<usize>(this) + index * sizeof<u32>(), offsetof<SiteFacts>());
  }
}

@unmanaged
class Site {
  returnAddress: CodeLabel;
  origin: Origin;
  poppedWords: i32;
  map: StackMap | null;
}

export class CallSiteTable extends SideTableSource {
  private code: MachineCode = unset<MachineCode>();
  private depth: i32 = 0;
  private sites: Vector<Site> = unset<Vector<Site>>();

  constructor() {
    super(SideTableTag.CallSites);
  }

  /** `depth`: in words, with the frame set up. */
  begin(code: MachineCode, depth: i32): void {
    this.code = code;
    this.depth = depth;
    this.sites = Vector.create<Site>();
  }

  /** `poppedWords`: those of the arguments that the callee pops. */
  add(returnAddress: CodeLabel, origin: Origin, poppedWords: i32 = 0, map: StackMap | null = null): void {
    const site = allocate<Site>();
    site.returnAddress = returnAddress;
    site.origin = origin;
    site.poppedWords = poppedWords;
    site.map = map;
    this.sites.push(site);
  }

  write(buffer: CodeBuffer, writer: ByteWriter): void {
    writer.write<u32>(this.distanceOf(firstReservedWord(this.code)));
    writer.write<u32>(this.code.schedule.graph.frameExternals);
    writer.write<i32>(this.sites.length);
    for (let i = 0; i < this.sites.length; i++) {
      const site = this.sites[i];
      const map = site.map;
      writer.write<u32>(buffer.offsetOf(site.returnAddress));
      writer.write<Origin>(site.origin);
      writer.write<u32>(this.distanceOf(site.poppedWords));
      writer.write<i32>(map ? map.externals.length : 0);
      for (let j = 0; map !== null && j < map.externals.length; j++) {
        writer.write<u32>(this.distanceOf(this.code.outgoingWords + indexOf(map.externals[j])));
      }
    }
  }

  private distanceOf(word: i32): u32 {
    return (this.depth - word) * WORD_BYTES;
  }
}
