// `directory-entry-stream`.

import { ErrorCode, OpenMode, Result } from "../../../os/types";
import { onStack, recordAt } from "../../../support/records";
import { textLength, textOf } from "../../../support/text";
import { isUtf8 } from "../../../support/utf8";
import { openPath } from "../../entries";
import { Cursor, FIRST_STORED_COOKIE, passEntry, readEntry, startCursor } from "../../listing";
import { beginLocation, Location } from "../../location";
import { Kind } from "../../state";
import { giveHalf, giveWord, HalfOutcome, WordOutcome } from "../outcomes";
import { Rep, Resource, ResourceKind } from "../records";
import { addOwner, resourceAt } from "../resources";
import { Guest, sessionOf, takeBlock } from "../session";
import { descriptorType, fileAnswer } from "./codes";
import { descriptorOf } from "./descriptors";

/** The first two words say whether there is an entry, and its type. The third is the start of its name. */
@unmanaged
class EntryOutcome extends WordOutcome {
  nameLength!: u64;
}

/** The system keeps a listing's position with the handle, so each stream opens the directory anew. */
export function wasi2_read_directory(guest: Guest, rep: Rep, out: HalfOutcome): void {
  const session = sessionOf(guest);
  const directory = descriptorOf(guest, rep);
  let result: Result = -ErrorCode.NotDirectory;
  if (directory.kind === Kind.Directory) {
    const location = onStack<Location>();
    beginLocation(location, directory, textOf("."), 1);
    result = openPath(session.wasi, location, OpenMode.Read | OpenMode.Directory, false);
  }
  if (result >= 0) {
    const listing = resourceAt<Resource>(session, addOwner(session, ResourceKind.Listing, result as u32));
    listing.block = takeBlock(session);
    startCursor(session.wasi, recordAt<Cursor>(listing.block), listing.descriptor!, FIRST_STORED_COOKIE);
    result = listing.rep;
  }
  giveHalf(out, fileAnswer(result));
}

/** A name that is no UTF-8 is an error, behind which the listing goes on. */
export function wasi2_read_directory_entry(guest: Guest, rep: Rep, out: EntryOutcome): void {
  const cursor = recordAt<Cursor>(resourceAt<Resource>(sessionOf(guest), rep).block);
  let result = readEntry(cursor);
  if (result > 0) {
    passEntry(cursor);
    out.second = descriptorType(cursor.entry.type);
    out.third = cursor.entry.name;
    out.nameLength = textLength(cursor.entry.name);
    if (!isUtf8(cursor.entry.name)) result = -ErrorCode.IllegalBytes;
  }
  giveWord(out, fileAnswer(result));
}
