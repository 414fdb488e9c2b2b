// The calls on an open file or directory, and the granted directories.

import { Inline, Items } from "../../../../model/abi/record";
import { Address } from "../../../intrinsics";
import { ErrorCode, OpenMode, Result } from "../../../os/types";
import { recordAt, sizeOf } from "../../../support/records";
import { textLength } from "../../../support/text";
import { FIRST_GRANT } from "../../descriptors";
import { adviseOnFile, synchronizeDataOfFile, synchronizeFile, truncateFile } from "../../files";
import { preopenedName } from "../../names/routing";
import { Descriptor, Kind } from "../../state";
import { isWriting, Transfer, transferAt } from "../../transfer";
import { ByteOutcome, giveHalf, giveList, giveWord, HalfOutcome, Span, WordOutcome } from "../outcomes";
import { Medium, Rep, Resource, ResourceKind } from "../records";
import { addResource, resourceAt } from "../resources";
import { Guest, resultRoom, sessionOf } from "../session";
import { addStream, MOST_TRANSFER_BYTES } from "../stream-transfer";
import { giveString } from "../strings";
import { fileAnswer, giveFileResult } from "./codes";

/** `descriptor-flags` */
export const enum DescriptorFlag {
  Read = 1,
  Write = 2,
  Sync = 4,
  DataSync = 8,
  ReadSync = 16,
  MutateDirectory = 32,
}

@unmanaged
class Preopen {
  rep!: Rep;
  name!: Inline<Span>;
}

export function descriptorOf(guest: Guest, rep: Rep): Descriptor {
  return resourceAt<Resource>(sessionOf(guest), rep).descriptor!;
}

/** Each call gives new handles. Dropping one closes nothing. */
export function wasi2_get_directories(guest: Guest, out: Span): void {
  const session = sessionOf(guest);
  const wasi = session.wasi;
  let count: u32 = 0;
  while (preopenedName(wasi, FIRST_GRANT + count) !== 0) count++;
  let used = (count as u64) * sizeOf<Preopen>();
  out.start = resultRoom(session, used);
  out.length = count;
  const preopens = recordAt<Items<Preopen>>(out.start);
  for (let i: u32 = 0; i < count; i++) {
    const directory = resourceAt<Resource>(session, addResource(session, ResourceKind.File, null));
    const name = preopenedName(wasi, FIRST_GRANT + i);
    directory.descriptor = wasi.descriptors[FIRST_GRANT + i];
    preopens[i].rep = directory.rep;
    used = giveString(session, used, name, textLength(name), preopens[i].name);
  }
}

/** 0 for a file that was opened for such a transfer. */
function checkAccess(descriptor: Descriptor, isWrite: bool): Result {
  const isAllowed =
    descriptor.kind === Kind.File && (descriptor.mode & (isWrite ? OpenMode.Write : OpenMode.Read)) !== 0;
  return isAllowed ? 0 : -ErrorCode.BadDescriptor;
}

function giveStream(guest: Guest, rep: Rep, kind: ResourceKind, medium: Medium, position: u64, out: HalfOutcome): void {
  const session = sessionOf(guest);
  const file = resourceAt<Resource>(session, rep);
  let result = checkAccess(file.descriptor!, kind === ResourceKind.OutputStream);
  if (result >= 0) {
    const stream = addStream(session, kind, file, medium);
    stream.position = position;
    result = stream.rep;
  }
  giveHalf(out, fileAnswer(result));
}

export function wasi2_read_via_stream(guest: Guest, rep: Rep, offset: u64, out: HalfOutcome): void {
  giveStream(guest, rep, ResourceKind.InputStream, Medium.Position, offset, out);
}

export function wasi2_write_via_stream(guest: Guest, rep: Rep, offset: u64, out: HalfOutcome): void {
  giveStream(guest, rep, ResourceKind.OutputStream, Medium.Position, offset, out);
}

export function wasi2_append_via_stream(guest: Guest, rep: Rep, out: HalfOutcome): void {
  giveStream(guest, rep, ResourceKind.OutputStream, Medium.End, 0, out);
}

function transferOnce(file: Descriptor, how: Transfer, buffer: Address, count: u64, offset: u64): Result {
  const result = checkAccess(file, isWriting(how));
  return result < 0 ? result : transferAt(file, how, buffer, count, offset, false);
}

export function wasi2_read_at(guest: Guest, rep: Rep, length: u64, offset: u64, out: WordOutcome): void {
  const room = min(length, MOST_TRANSFER_BYTES);
  const buffer = resultRoom(sessionOf(guest), room);
  const result = transferOnce(descriptorOf(guest, rep), Transfer.ReadAt, buffer, room, offset);
  giveList(out, buffer, fileAnswer(result));
  out.third = u64(result === 0 && room !== 0);
}

export function wasi2_write_at(
  guest: Guest,
  rep: Rep,
  bytes: Address,
  count: u64,
  offset: u64,
  out: WordOutcome,
): void {
  giveWord(out, fileAnswer(transferOnce(descriptorOf(guest, rep), Transfer.WriteAt, bytes, count, offset)));
}

export function wasi2_advise(guest: Guest, rep: Rep, offset: u64, length: u64, advice: u32, out: ByteOutcome): void {
  const file = descriptorOf(guest, rep);
  giveFileResult(
    out,
    file.kind === Kind.File ? adviseOnFile(file.handle, offset, length, advice) : -ErrorCode.BadDescriptor,
  );
}

export function wasi2_set_size(guest: Guest, rep: Rep, size: u64, out: ByteOutcome): void {
  const file = descriptorOf(guest, rep);
  giveFileResult(out, file.kind === Kind.File ? truncateFile(file.handle, size) : -ErrorCode.BadDescriptor);
}

export function wasi2_sync(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveFileResult(out, synchronizeFile(descriptorOf(guest, rep).handle));
}

export function wasi2_sync_data(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveFileResult(out, synchronizeDataOfFile(descriptorOf(guest, rep).handle));
}

export function wasi2_get_flags(guest: Guest, rep: Rep, out: ByteOutcome): void {
  const descriptor = descriptorOf(guest, rep);
  const mode = descriptor.mode;
  let flags = descriptor.kind === Kind.Directory && !descriptor.isReadOnly ? DescriptorFlag.MutateDirectory : 0;
  if (mode & OpenMode.Read) flags |= DescriptorFlag.Read;
  if (mode & OpenMode.Write) flags |= DescriptorFlag.Write;
  if (mode & OpenMode.Sync) flags |= DescriptorFlag.Sync;
  if (mode & OpenMode.DataSync) flags |= DescriptorFlag.DataSync;
  if (mode & OpenMode.ReadSync) flags |= DescriptorFlag.ReadSync;
  giveFileResult(out, flags);
}
