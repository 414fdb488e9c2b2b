// Lays out the files that an output carries. The order follows from their names alone, and their bytes are not copied.

import {
  addToHash,
  bucketOf,
  EmbeddedBucket,
  EmbeddedFiles,
  EmbeddedNode,
  NO_NODE,
} from "../../model/abi/embedded-files";
import { EmbeddedTree, Entry } from "../../model/embedded-tree";
import { Patchwork } from "../patchwork";
import { RecordOffset, RecordWriter } from "./record-writer";

export class EmbeddedImage {
  /** In the order of their nodes. */
  private readonly entries: Entry[];
  /** By node. An embedded directory is its own parent. */
  private readonly parents: u32[] = [];
  private readonly firstEntries: u32[] = [];
  /** Where the first contents start in the patchwork. */
  private readonly position: u32;

  constructor(
    private readonly tree: EmbeddedTree,
    bytes: Patchwork,
  ) {
    this.entries = tree.roots.slice(0);
    this.position = bytes.size as u32;
    const entries = this.entries;
    for (let node = 0; node < entries.length; node++) this.parents.push(node);
    for (let node = 0; node < entries.length; node++) {
      const pieces = entries[node].pieces;
      for (let i = 0; i < pieces.length; i++) bytes.borrow(changetype<usize>(pieces[i]), pieces[i].byteLength);
      this.firstEntries.push(entries.length);
      const inner = entries[node].sortedEntries();
      for (let i = 0; i < inner.length; i++) {
        entries.push(inner[i]);
        this.parents.push(node);
      }
    }
    this.firstEntries.push(entries.length);
  }

  /** `dataAddress`: where the patchwork will be loaded. */
  describe(records: RecordWriter, link: RecordOffset, dataAddress: u32): void {
    const count = this.entries.length;
    const rootCount = this.tree.roots.length;
    const files = records.record<EmbeddedFiles>(link);
    records.set(files + offsetof<EmbeddedFiles>("rootCount"), rootCount);
    const buckets = records.list<EmbeddedBucket>(files + offsetof<EmbeddedFiles>("buckets"), count);
    for (let i = 0; i < count; i++) records.set(buckets + i * offsetof<EmbeddedBucket>(), NO_NODE);

    let address = dataAddress + this.position;
    let node = records.list<EmbeddedNode>(files + offsetof<EmbeddedFiles>("nodes"), count);
    for (let i = 0; i < count; i++, node += offsetof<EmbeddedNode>()) {
      const entry = this.entries[i];
      records.text(node + offsetof<EmbeddedNode>("name"), entry.name);
      if (entry.size > 0) records.linkList(node + offsetof<EmbeddedNode>("contents"), address, entry.size);
      address += entry.size;
      records.set(node + offsetof<EmbeddedNode>("kind"), entry.kind);
      records.set(node + offsetof<EmbeddedNode>("parent"), this.parents[i]);
      records.set(node + offsetof<EmbeddedNode>("firstEntry"), this.firstEntries[i]);
      records.set(node + offsetof<EmbeddedNode>("entryCount"), this.firstEntries[i + 1] - this.firstEntries[i]);
      if (i < rootCount) continue;
      const bucket = buckets + bucketOf(hashOf(this.parents[i], entry.name), count) * offsetof<EmbeddedBucket>();
      records.set(node + offsetof<EmbeddedNode>("nextInBucket"), records.bytes.read<u32>(bucket as i32));
      records.set(bucket, i);
    }
  }
}

function hashOf(directory: u32, name: string): u32 {
  const bytes = String.UTF8.encode(name);
  let hash = directory + 1;
  for (let i = 0; i < bytes.byteLength; i++) hash = addToHash(hash, load<u8>(changetype<usize>(bytes) + i));
  return hash;
}
