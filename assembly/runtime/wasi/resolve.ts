// Keeps paths beneath the directory that they start from. One that would leave it, by `..`, by being absolute or by a
// symbolic link, is not permitted. The system does the work where it can, and `walk` where it cannot.

import { load8, store8 } from "../intrinsics";
import { ErrorCode, Handle, OpenMode, Result } from "../os/types";
import { dotsIn, SLASH, textLength } from "../support/text";
import { openEntryIn, openPathIn } from "./files";
import { closeLocation, endOfPath, Last, Location, moveLocation } from "./location";
import { walk } from "./walk";

/** Gives a handle. */
export function openLocation(location: Location, mode: OpenMode): Result {
  const refusal = refusalOf(location);
  if (refusal < 0) return refusal;
  const creates = (mode & OpenMode.Create) !== 0;
  const follows = !(mode & OpenMode.NoFollow) && !(creates && mode & OpenMode.Exclusive);
  let result = openPathIn(location.directory, location.name, follows ? mode : mode | OpenMode.NoFollow);
  if (result !== -ErrorCode.NotImplemented) return result;

  if (creates) result = walk(location, follows ? Last.FollowOrCreate : Last.Entry);
  else result = walk(location, follows ? Last.Follow : Last.NoFollow);
  if (result < 0) return result;
  const createsDirectory = load8(location.name + textLength(location.name) - 1) === SLASH;
  return closeLocation(
    location,
    createsDirectory ? -ErrorCode.IsDirectory : openEntryIn(location.directory, location.name, mode),
  );
}

/** Leaves the location as `walk` does. After a success the caller closes it. */
export function confineLocation(location: Location, last: Last): Result {
  const refusal = refusalOf(location);
  if (refusal < 0) return refusal;
  if (last === Last.Entry || (last === Last.NoFollow && load8(endOfPath(location) - 1) !== SLASH)) {
    const result = openParent(location);
    if (result !== -ErrorCode.NotImplemented) return result;
  }
  return walk(location, last);
}

/** Likewise, for a call that a read-only grant refuses. */
export function confineToChange(location: Location, last: Last): Result {
  return location.failure === 0 && location.base.isReadOnly ? -ErrorCode.ReadOnly : confineLocation(location, last);
}

function refusalOf(location: Location): Result {
  if (location.failure < 0) return location.failure;
  return load8(location.name) === SLASH ? -ErrorCode.NotPermitted : 0;
}

/** Has the system resolve all but the last component. Gives `NotImplemented` if the path must be walked instead. */
function openParent(location: Location): Result {
  const path = location.name;
  let end = endOfPath(location);
  while (load8(end - 1) === SLASH) end--;
  let name = end;
  while (name > path && load8(name - 1) !== SLASH) name--;
  if (dotsIn(name, end - name) !== 0) return -ErrorCode.NotImplemented;
  if (name === path) return 0;

  store8(name - 1, 0);
  const parent = openPathIn(location.directory, path, OpenMode.Directory);
  store8(name - 1, SLASH);
  if (parent >= 0) moveLocation(location, parent as Handle, name);
  return parent;
}
