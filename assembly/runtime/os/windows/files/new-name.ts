// Gives an open file another name, in the place of its own or beside it.

import { Bytes } from "../../../../model/abi/record";
import { copyForward } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { Handle, Result } from "../../types";
import { UNIT_BYTES } from "../wide-text";
import { changeFile, Information } from "./information";
import { NAME_ROOM_BYTES, Name } from "./names";

/** `FILE_RENAME_INFORMATION` and `FILE_LINK_INFORMATION` */
@unmanaged
class NewName {
  flags!: u32;
  directory!: u64;
  bytes!: u32;
  units!: Bytes<typeof NAME_ROOM_BYTES>;
}

/** `kind` says whether it is a renaming or a link. */
export function giveName(handle: Handle, kind: Information, flags: u32, directory: Handle, name: Name): Result {
  const request = onStack<NewName>();
  request.flags = flags;
  request.directory = directory;
  request.bytes = name.length * UNIT_BYTES;
  copyForward(request.units, name.units, request.bytes);
  return changeFile(handle, kind, addressOf(request), sizeOf<NewName>());
}
