// From a guest's directory and path to a location.

import { Address, load8 } from "../../../intrinsics";
import { ErrorCode, MOST_PATH_BYTES } from "../../../os/types";
import { SLASH } from "../../../support/text";
import { beginLocation, Location } from "../../location";
import { route } from "../../names/routing";
import { Kind } from "../../state";
import { Rep } from "../records";
import { Guest } from "../session";
import { descriptorOf } from "./descriptors";

/** The one bit of `path-flags`. */
export const FOLLOW_LINKS: u32 = 1;

/** Any length that is too long stays so. */
export function narrowLength(length: u64): u32 {
  return min<u64>(length, MOST_PATH_BYTES) as u32;
}

/** Sets a location to the directory that the guest means, and a relative path. */
export function locate(guest: Guest, location: Location, directory: Rep, path: Address, length: u64): Location {
  const base = descriptorOf(guest, directory);
  if (base.kind !== Kind.Directory) location.failure = -ErrorCode.NotDirectory;
  else if (length !== 0 && load8(path) === SLASH) location.failure = -ErrorCode.NotPermitted;
  else beginLocation(location, base, path, narrowLength(length));
  if (location.failure === 0) location.failure = route(guest.wasiState!, location);
  return location;
}
