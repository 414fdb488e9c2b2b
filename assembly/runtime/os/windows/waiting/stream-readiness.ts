// Whether a pipe, a console or a file is ready right now. One that cannot tell counts as ready: its transfer then fails, or
// does the waiting.

import { Bytes } from "../../../../model/abi/record";
import { load32, stackAllocate } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { Handle } from "../../types";
import { FILE_TYPE_CHAR, FILE_TYPE_PIPE } from "../constants";
import { GetFileType, GetLastError, PeekConsoleInputW, PeekNamedPipe, ReadConsoleInputW } from "../dlls/kernel32";
import { hasTypedText } from "../files/console-input";
import { Information, queryFile } from "../files/information";
import { HUNG_UP, READABLE, WRITABLE } from "./requests";

const ERROR_BROKEN_PIPE: u32 = 109;
const FILE_PIPE_CLOSING_STATE: u32 = 4;
const KEY_EVENT: u16 = 1;

/** FILE_PIPE_LOCAL_INFORMATION */
@unmanaged
class PipeStatus {
  protected kindAndQuotas!: Bytes<32>;
  state!: u32;
  protected end!: u32;
}

/** INPUT_RECORD, as it is for a key. */
@unmanaged
class ConsoleEvent {
  type!: u16;
  isKeyDown!: u32;
  protected repeatsAndKeyCodes!: Bytes<6>;
  character!: u16;
  protected controlKeys!: u32;
}

/** Takes and gives the bits of a `WaitRequest`. */
export function lookAtStream(handle: Handle, wanted: u16): u16 {
  const type = GetFileType(handle as u64);
  if (type === FILE_TYPE_PIPE)
    return wanted & READABLE ? lookAtPipeInput(handle) | (wanted & WRITABLE) : lookAtPipeOutput(handle);
  return type === FILE_TYPE_CHAR && wanted & READABLE && lacksKeys(handle) ? wanted & WRITABLE : wanted;
}

function lookAtPipeInput(pipe: Handle): u16 {
  const available = stackAllocate(4);
  if (PeekNamedPipe(pipe as u64, 0, 0, 0, available, 0) !== 0) return load32(available) !== 0 ? READABLE : 0;
  return GetLastError() === ERROR_BROKEN_PIPE ? HUNG_UP : READABLE;
}

/** It never counts as full. The room that it reports is also 0 while its reader waits, and then both would wait for ever. */
function lookAtPipeOutput(pipe: Handle): u16 {
  const status = onStack<PipeStatus>();
  const isKnown = queryFile(pipe, Information.PipeLocal, addressOf(status), sizeOf<PipeStatus>()) >= 0;
  return isKnown && status.state === FILE_PIPE_CLOSING_STATE ? HUNG_UP : WRITABLE;
}

/**
 * Whether it is a console at which no character has been typed. One is enough, though the read then waits for the line's
 * end: until a read begins, nothing that is typed is shown.
 */
function lacksKeys(handle: Handle): bool {
  const event = onStack<ConsoleEvent>();
  const count = stackAllocate(4);
  while (!hasTypedText() && PeekConsoleInputW(handle as u64, addressOf(event), 1, count) !== 0) {
    if (load32(count) === 0) return true;
    if (event.type === KEY_EVENT && event.isKeyDown !== 0 && event.character !== 0) break;
    // A read would skip it too.
    ReadConsoleInputW(handle as u64, addressOf(event), 1, count);
  }
  return false;
}
