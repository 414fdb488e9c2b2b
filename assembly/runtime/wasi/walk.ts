// Confines a path without the kernel's help, one component at a time. The kernel never sees `..` and never follows a
// link: every directory on the way stays open, so `..` returns to where the walk came from even if another process
// moves things meanwhile, and a link's contents take its place in the path.

import { Address, copyForward, load8, load32, stackAllocate, store8, store32 } from "../intrinsics";
import { dotsIn, SLASH, textOf } from "../text";
import {
  close,
  directoryFlag,
  ELOOP,
  ENAMETOOLONG,
  ENOENT,
  ENOTDIR,
  EPERM,
  noFollowFlag,
  O_PATH,
  openAt,
  PATH_MAX,
  readLinkAt,
} from "./kernel";
import { bufferOf, directoryOf, Last, moveLocation, nameOf } from "./location";

/** Linux's own limit. */
const MOST_LINKS: u32 = 40;
/** As deep as a path without links can lead. */
const MOST_DEPTH: u32 = PATH_MAX / 2;

/**
 * Moves a new location to the directory that holds its last component. The name that is left is a single component
 * other than `..`, and has slashes behind it only for `Last.Entry` and `Last.FollowOrCreate`. The caller must not let
 * the kernel follow it.
 */
export function walk(location: Address, last: Last): i64 {
  const parents = stackAllocate(MOST_DEPTH * 4);
  const buffer = bufferOf(location);
  let directory = directoryOf(location);
  let name = nameOf(location);
  let depth: u32 = 0;
  let links: u32 = 0;
  let result: i64 = 0;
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
    if (dots === 2 && depth === 0) return -EPERM;
    if (dots === 2) {
      close(directory);
      directory = load32(parents + --depth * 4);
    }
    if (dots !== 0) {
      name = next;
      continue;
    }

    const hasSlash = next !== end;
    if (load8(next) === 0 && (last === Last.Entry || last === (hasSlash ? Last.FollowOrCreate : Last.NoFollow))) break;
    store8(end, 0);
    if (hasSlash) {
      result =
        depth === MOST_DEPTH ? -ENAMETOOLONG : openAt(directory, name, O_PATH | directoryFlag() | noFollowFlag());
      if (result >= 0) {
        store32(parents + depth++ * 4, directory);
        directory = result as i32;
        name = next;
      }
      if (result !== -ENOTDIR) continue;
    }

    const length = readLinkAt(directory, name, buffer, PATH_MAX);
    // It is no link: either the last component, or not the directory that it had to be.
    if (length < 0) break;
    if (hasSlash) store8(end, SLASH);
    result = ++links > MOST_LINKS ? -ELOOP : spliceLink(buffer, length as u64, end);
    name = end - (length as u64);
  }

  // The first parent is the guest's own directory.
  for (let i: u32 = 1; i < depth; i++) close(load32(parents + i * 4));
  if (result >= 0) moveLocation(location, directory, name);
  else if (depth !== 0) close(directory);
  return result;
}

/** Puts a link's contents, which are at the start of the buffer, right before the rest of the path. */
function spliceLink(buffer: Address, length: u64, rest: Address): i64 {
  if (length === 0) return -ENOENT;
  if (load8(buffer) === SLASH) return -EPERM;
  if (length === PATH_MAX || rest - length < buffer + PATH_MAX) return -ENAMETOOLONG;
  copyForward(rest - length, buffer, length);
  return 0;
}
