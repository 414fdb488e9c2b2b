// What the build knows of the runtime that it has compiled for one system.

/** The runtime's constants lie in the order of its exports, so an output needs only those of the parts up to its own. */
export const enum RuntimePart {
  Core,
  Modules,
  Components,
  All,
}

export class RuntimeBuild {
  constructor(
    /** The first system's module, or another's as a delta from that, with which it has most in common. */
    readonly stored: StaticArray<u8>,
    /** Libraries can share a store if they have the same. */
    readonly version: u32,
    /** By `RuntimePart`: where its constants end. */
    readonly dataBytes: StaticArray<i32>,
  ) {}
}
