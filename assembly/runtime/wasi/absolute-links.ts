// A symbolic link with absolute contents speaks in the host's names. The host made it, since a guest cannot.

import { Address, load8, store8 } from "../intrinsics";
import { isSameFile, WORKING_DIRECTORY } from "../os/index";
import { Handle } from "../os/types";
import { SLASH, textOf } from "../support/text";
import { behindComponents, endOfComponent, skipSlashes } from "./names/mounts";
import { Descriptor } from "./state";

/**
 * The rest of a host's absolute path behind its shortest start that is the directory, or 0 if there is none. A directory
 * may have many names, so each start is looked at. Nothing is opened on the way: the caller goes on from its own handle.
 */
export function pathBeneath(directory: Handle, path: Address): Address {
  let end = path + 1;
  while (true) {
    const next = load8(end);
    store8(end, 0);
    const isFound = isNameOf(directory, path);
    store8(end, next);
    const rest = skipSlashes(end);
    if (isFound) return load8(rest) === 0 ? textOf(".") : rest;
    if (load8(rest) === 0) return 0;
    end = endOfComponent(rest);
  }
}

/** Whether an absolute path lies in a grant that the guest knows by the host's own name, and so means the same to both. */
export function isCommonPath(base: Descriptor, path: Address): bool {
  const grant = base.grant;
  if (grant === null || load8(grant.guestPath) !== SLASH) return false;
  return behindComponents(path, grant.guestPath) !== 0 && isNameOf(base.handle, grant.guestPath);
}

function isNameOf(directory: Handle, path: Address): bool {
  return isSameFile(WORKING_DIRECTORY, path, directory, textOf("."));
}
