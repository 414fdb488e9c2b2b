// What an executable's guest may reach, as fixed at build time.

import { List, Text } from "./reference";

@unmanaged
export class Grants {
  /** Of `DirectoryGrant`. */
  directories!: List;
  /** Of `VariableGrant`. */
  variables!: List;
  inheritsEnvironment!: u32;
}

@unmanaged
export class DirectoryGrant {
  hostPath!: Text;
  guestPath!: Text;
  isReadOnly!: u64;
}

@unmanaged
export class VariableGrant {
  name!: Text;
  /** `NAME=VALUE`, or empty if the value is read at launch. */
  assignment!: Text;
}
