// What an executable needs to raise its second wall.

import { CodeLink, List } from "./record";

@unmanaged
export class Wall {
  /** The runtime's `raiseWall`. */
  raise!: CodeLink;
  /** A program for the system, which judges each call that the process makes. */
  filter!: List<FilterInstruction>;
}

/** Classic BPF's `sock_filter`. A jump counts the instructions that it skips. */
@unmanaged
export class FilterInstruction {
  code!: u16;
  ifTrue!: u8;
  ifFalse!: u8;
  operand!: u32;
}
