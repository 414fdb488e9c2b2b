// The resources of WASI 0.2.

import { Flag, Inline, OptionalRef, Ref } from "../../../model/abi/record";
import { Address } from "../../intrinsics";
import { Direction, Endpoint, Result } from "../../os/types";
import { Descriptor, Wasi } from "../state";

/** What the adapters keep in a guest's table of handles: the number of a live `Resource` of the right type. */
export type Rep = u32;

export const enum ResourceKind {
  /** It only has to exist: a network, or a terminal. */
  Token,
  Failure,
  /** A pollable for a time. */
  Timer,
  /** A pollable for its parent. */
  Subscription,
  InputStream,
  OutputStream,
  /** Or a directory. */
  File,
  /** Its block is a `Cursor`. */
  Listing,
  TcpSocket,
  UdpSocket,
  IncomingDatagrams,
  OutgoingDatagrams,
  /** Its block is a `Lookup`. */
  Addresses,
}

@unmanaged
export class Resource {
  kind!: ResourceKind;
  rep!: Rep;
  /** The guest's handle is one, and each child is one. So the guest may drop them in any order. */
  references!: u32;
  /** Of the descriptor, if that is to be closed with the resource. Else 0. */
  ownedNumber!: u32;
  /** For a free one, the next that is. */
  parent!: OptionalRef<Resource>;
  descriptor!: OptionalRef<Descriptor>;
  /** Its own, or 0. */
  block!: Address;
}

/** Why a stream failed. */
@unmanaged
export class StreamFailure extends Resource {
  result!: Result;
  isFromSocket!: Flag;
}

@unmanaged
export class Timer extends Resource {
  /** In monotonic time. */
  deadline!: u64;
}

/** Where a stream's bytes are. */
export const enum Medium {
  /** In a file, at the stream's own position. */
  Position,
  /** At a file's end. */
  End,
  /** Wherever the system has got to: a standard stream, a pipe or a device. */
  Sequence,
  /** The stream's parent. */
  Socket,
}

@unmanaged
export class Stream extends Resource {
  medium!: Medium;
  /** It has failed. */
  isClosed!: Flag;
  position!: u64;
}

/** Those of WASI's TcpSocketOperationalSemantics.md. UDP has only the first three. */
export const enum SocketState {
  Unbound,
  Binding,
  Bound,
  StartingToListen,
  Listening,
  Connecting,
  Connected,
  Closed,
}

/** The largest of the resources. */
@unmanaged
export class Socket extends Resource {
  /** Whose grants it is held to. */
  wasi!: Ref<Wasi>;
  state!: SocketState;
  isV6!: Flag;

  // For TCP.
  backlog!: u32;
  /** Those that the guest has shut down. */
  shutDirections!: Direction;
  /** What is left of the tail, as offsets in the block: see tails.ts. */
  tailStart!: u32;
  tailEnd!: u32;
  /** Why the tail was lost, or 0. */
  tailFailure!: Result;
  /** When the peer last took some of it, in monotonic time. */
  progressTime!: u64;
  nextWithTail!: OptionalRef<Socket>;

  // For UDP.
  /** Counts the pairs of streams that it has given. Only the last works. */
  generation!: u32;
  /** Its own address is not granted, so it may hear only from those that are. */
  isClientOnly!: Flag;
  /** Its port is 0 if there is none. */
  peer!: Inline<Endpoint>;
}

@unmanaged
export class DatagramStream extends Resource {
  generation!: u32;
  /** How many datagrams `check-send` has allowed. */
  permit!: u32;
}

@unmanaged
export class AddressStream extends Resource {
  /** Goes through the addresses twice: for those of IPv4, and then for the others. */
  cursor!: u32;
}
