// Whether a handle is a file's, a pipe's or a device's. Only one that was inherited can be other than a file's, so those
// are noted, and the system is not asked about the rest: that would add a call to each seek and each status.

import { Address, load8, store8 } from "../../../intrinsics";
import { Handle } from "../../types";
import { FILE_TYPE_DISK, FILE_TYPE_UNKNOWN } from "../constants";
import { GetFileType } from "../dlls/kernel32";
import { processState } from "../state";
import { STREAM_MARKS } from "./state";

/** `FILE_TYPE_UNKNOWN` if it is closed. */
export function noteInherited(handle: Handle): u32 {
  if (handle <= 0) return FILE_TYPE_UNKNOWN;
  store8(markOf(handle), 1);
  return GetFileType(handle);
}

export function kindOf(handle: Handle): u32 {
  return load8(markOf(handle)) !== 0 ? GetFileType(handle) : FILE_TYPE_DISK;
}

/** @inline Handles that share a mark only cost each other the call. */
function markOf(handle: Handle): Address {
  return processState().files.streamMarks + (((handle as u32) / 4) % STREAM_MARKS);
}
