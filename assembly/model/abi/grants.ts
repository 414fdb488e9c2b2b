// What an executable's guest may reach, as fixed at build time.

import { Flag, List, Text, WideFlag } from "./record";

@unmanaged
export class Grants {
  directories!: List<DirectoryGrant>;
  variables!: List<VariableGrant>;
  networks!: List<NetworkGrant>;
  inheritsEnvironment!: Flag;
}

@unmanaged
export class DirectoryGrant {
  hostPath!: Text;
  guestPath!: Text;
  isReadOnly!: WideFlag;
}

@unmanaged
export class VariableGrant {
  name!: Text;
  /** `NAME=VALUE`, or empty if the value is read at launch. */
  assignment!: Text;
}

/** IPv6 maps the addresses of IPv4 to those whose lower half starts with these 32 bits, and whose upper half is 0. */
export const MAPPED_PREFIX: u64 = 0xffff_0000_0000;
export const MAPPED_PREFIX_BITS: u32 = 96;

/** Each datagram is checked against all. */
export const MOST_NETWORKS: i32 = 1024;

/** The addresses that start with the same `prefixBits` as this one, and are of its family. IPv4's are mapped. */
@unmanaged
export class NetworkGrant {
  high!: u64;
  low!: u64;
  prefixBits!: u32;
  /** 0 for all. */
  port!: u32;
}

/** How a guest turns its own paths into WASI's, each of which is a directory and a path below that. */
export const enum PathStyle {
  /** It never asks for the directories' names. */
  Direct,
  /** wasi-libc's: it drops the leading slash of names and paths, so `/x` and `x` arrive alike. */
  Blurred,
  /** It keeps the two apart, and takes its working directory from `PWD`. */
  Exact,
  /** Go's: it makes every path absolute, and matches names byte by byte, so it takes `/data2` for `/data/2`. */
  Absolute,
}
