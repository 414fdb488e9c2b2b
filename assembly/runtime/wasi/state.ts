// What a guest was granted, and has opened since. This folder is WASI's core: it works on native addresses, gives
// `Result`s, and knows neither the guest's memory nor any version's layouts. preview1/ and preview2/ are layers on it.
// No output has both layers, so a function that each calls only once is marked `@inline`, which makes outputs smaller.

import { NetworkGrant } from "../../model/abi/grants";
import { Bytes, Flag, Inline, Items, OptionalRef, Ref, Words } from "../../model/abi/record";
import { Address } from "../intrinsics";
import { ClockSource, NameSources } from "../os/index";
import { Handle, OpenMode } from "../os/types";
import { Store } from "../store/records";

/** One reservation. */
@unmanaged
export class Wasi {
  store!: Ref<Store>;
  /** Addresses of strings, up to a 0, like the next. */
  argumentList!: Ref<Words>;
  environmentList!: Ref<Words>;
  /** No descriptor below this one is free. */
  firstCandidate!: u32;
  /** No descriptor above this one has been used, and their room may not be committed yet. */
  highestNumber!: u32;
  mounts!: OptionalRef<Mount>;
  /** The directory that was granted as ".". */
  workingDirectory!: OptionalRef<Mount>;
  /** The name that a guest is told for the process's working directory, or 0 if it has no directories. */
  workingDirectoryName!: Address;
  /** Set once that is known, so that the arguments are not searched for each path. */
  lacksAbsoluteArguments!: Flag;
  /** The guest has asked for its name, and may spell paths with that. */
  knowsWorkingDirectory!: Flag;
  /** Of the record in which WASI 0.2 keeps its resources, or 0 before its first call. */
  session!: Address;
  /** What a library's host has granted of the network. */
  networks!: Ref<Items<NetworkGrant>>;
  networkCount!: u64;
  clocks!: Inline<ClockSource>;
  /** Open in an executable that was granted some of the network, and in a library during a lookup. */
  nameSources!: Inline<NameSources>;
  descriptors!: Inline<Items<Descriptor>>;
}

/** Bits, so that a call can name the kinds that it accepts. */
export const enum Kind {
  Closed = 0,
  /** One of the process's standard streams. Whatever is behind it, the guest can only read or only write it. */
  Stream = 1,
  File = 2,
  Directory = 4,
  Socket = 8,
  Any = 15,
}

@unmanaged
export class Descriptor {
  kind!: Kind;
  handle!: Handle;
  /** Whether the guest may read and write, and how transfers behave. */
  mode!: OpenMode;
  /** It is a read-only grant, or was opened in one. */
  isReadOnly!: Flag;
  /** Of the granted directory that it is, or was opened in. */
  rootInode!: u64;
  /** If it is a granted directory itself. */
  grant!: OptionalRef<Grant>;
  /** The guest's cookie for where the last listing of a directory stopped. */
  cookie!: u64;
  /** The system's position for that cookie, or the position in an embedded file. */
  position!: u64;
  // The rest is for threads: see pins.ts.
  /** How many calls use it. */
  users!: u32;
  /** One more than its number once it has been closed, or before it is open. The guest cannot name it meanwhile. */
  hiddenAs!: u32;
  /** This belongs to the number, not to the descriptor: `number ^ swap` is the index of that number's descriptor. */
  swap!: u32;
  /** For the mode, the cookie, the position with any transfer that disturbs it, and a stream that must not block. */
  lock!: u32;
}

/** A granted directory's names, each ended by NUL. */
@unmanaged
export class Grant {
  /** Empty for an embedded directory. */
  hostPath!: Address;
  guestPath!: Address;
}

export const enum Naming {
  /** It was granted under a relative name. */
  Relative,
  /** Under the host's own absolute path. */
  Real,
  /** Under another absolute name. */
  Renamed,
}

/** How far a guest has gone with a grant that it may have taken for a directory in its working directory. */
export const enum Doubt {
  None,
  /** It has used the grant's bare name, which no argument spells. */
  Named,
  /** It has then listed the grant. */
  Listed,
}

/** An absolute name of a granted directory: see names/mounts.ts. */
@unmanaged
export class Mount {
  next!: OptionalRef<Mount>;
  grant!: Ref<Grant>;
  number!: u32;
  naming!: Naming;
  doubt!: Doubt;
  name!: Bytes;
}
