// Confines a path without the system's help, one component at a time. The system never sees `..` and never follows a
// link: every directory on the way stays open, so `..` returns to where the walk came from even if another process
// moves things meanwhile, and a link's contents take its place in the path. Absolute ones that lead back into the first
// directory start the walk there again.

import { HalfWords } from "../../model/abi/record";
import { Address, copyForward, load8, stackAllocate, store8 } from "../intrinsics";
import { ErrorCode, Handle, MOST_PATH_BYTES, OpenMode, Result } from "../os/types";
import { recordAt } from "../support/records";
import { dotsIn, SLASH, textLength, textOf } from "../support/text";
import { pathBeneath } from "./absolute-links";
import { openEntryIn, readLinkIn, releaseFile } from "./files";
import { Last, Location, moveLocation } from "./location";

/** The usual limit of systems. */
const MOST_LINKS: u32 = 40;
/** As deep as a path without links can lead. */
const MOST_DEPTH: u32 = MOST_PATH_BYTES / 2;

/**
 * Moves a new location to the directory that holds its last component. The name that is left is a single component
 * other than `..`, and has slashes behind it only for `Last.Entry` and `Last.FollowOrCreate`. The caller must not let
 * the system follow it.
 */
export function walk(location: Location, last: Last): Result {
  const parents = recordAt<HalfWords>(stackAllocate(MOST_DEPTH * 4));
  const buffer = location.buffer;
  let directory = location.directory;
  let name = location.name;
  let depth: u32 = 0;
  let links: u32 = 0;
  let result: Result = 0;
  while (result >= 0) {
    let end = name;
    while (load8(end) !== 0 && load8(end) !== SLASH) end++;
    let next = end;
    while (load8(next) === SLASH) next++;
    if (end === name) {
      name = textOf(".");
      break;
    }

    const dots = dotsIn(name, end - name);
    if (dots === 2 && depth === 0) return -ErrorCode.NotPermitted;
    if (dots === 2) {
      releaseFile(directory);
      directory = parents[--depth];
    }
    if (dots !== 0) {
      name = next;
      continue;
    }

    const hasSlash = next !== end;
    if (load8(next) === 0 && (last === Last.Entry || last === (hasSlash ? Last.FollowOrCreate : Last.NoFollow))) break;
    store8(end, 0);
    if (hasSlash) {
      result = depth === MOST_DEPTH ? -ErrorCode.NameTooLong : openEntryIn(directory, name, OpenMode.Directory);
      if (result >= 0) {
        parents[depth++] = directory;
        directory = result as Handle;
        name = next;
      }
      if (result !== -ErrorCode.NotDirectory) continue;
    }

    const length = readLinkIn(directory, name, buffer);
    // It is no link: either the last component, or not the directory that it had to be.
    if (length < 0) break;
    if (hasSlash) store8(end, SLASH);
    const contents = relativeContents(location, length as u64);
    result = ++links > MOST_LINKS ? -ErrorCode.LinkLoop : contents;
    if (result < 0) break;
    while (load8(buffer) === SLASH && depth !== 0) {
      releaseFile(directory);
      directory = parents[--depth];
    }
    name = end - textLength(contents as Address);
    if (name < buffer + MOST_PATH_BYTES) result = -ErrorCode.NameTooLong;
    else copyForward(name, contents as Address, end - name);
  }

  // The first parent is the guest's own directory.
  for (let i: u32 = 1; i < depth; i++) releaseFile(parents[i]);
  if (result >= 0) moveLocation(location, directory, name);
  else if (depth !== 0) releaseFile(directory);
  return result;
}

/** Takes a link's contents at the start of the buffer, and gives the address of the relative path that stands for them. */
function relativeContents(location: Location, length: u64): Result {
  const buffer = location.buffer;
  if (length === 0) return -ErrorCode.NoEntry;
  if (length === MOST_PATH_BYTES) return -ErrorCode.NameTooLong;
  store8(buffer + length, 0);
  const path = load8(buffer) === SLASH ? pathBeneath(location.directory, buffer) : buffer;
  return path === 0 ? -ErrorCode.NotPermitted : (path as Result);
}
