// What an executable's guest may reach, as fixed at build time.

import { Flag, List, Text, WideFlag } from "./record";

@unmanaged
export class Grants {
  directories!: List<DirectoryGrant>;
  variables!: List<VariableGrant>;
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
