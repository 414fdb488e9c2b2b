// The messages of DNS: RFC 1035, section 4.1. Anyone may have written a reply, so no length in it is trusted, and no
// pointer in it is followed.

import { Bytes, Flag } from "../../../model/abi/record";
import { Address, fill, load8, load16, store8, store16 } from "../../intrinsics";
import { addAddress, readAddress } from "../../os/endpoints";
import { fillRandom } from "../../os/index";
import { AddressList, Endpoint } from "../../os/types";
import { onStack } from "../../support/records";
import { DOT, lowerCase, textLength } from "../../support/text";
import { MOST_LABEL_BYTES, MOST_NAME_LENGTH } from "./host-names";

/** Over TCP, so many give a message's size. */
export const SIZE_BYTES: u32 = 2;
const HEADER_BYTES: u32 = 12;
const MOST_QUERY_BYTES: u32 = HEADER_BYTES + 255 + 4;
/** Behind a record's name: its type, class, time to live, and the size of its data. */
const RECORD_HEAD_BYTES: u32 = 10;

// Where the header has them.
const FLAGS: u32 = 2;
const QUESTION_COUNT: u32 = 4;
const ANSWER_COUNT: u32 = 6;

const IS_REPLY: u32 = 0x8000;
const IS_TRUNCATED: u32 = 0x200;
const WANTS_RECURSION: u32 = 0x100;
const CODE_BITS: u32 = 0xf;
const NO_ERROR: u32 = 0;
const SERVER_FAILURE: u32 = 2;
const NO_SUCH_NAME: u32 = 3;
const TYPE_A: u32 = 1;
const TYPE_AAAA: u32 = 28;
const CLASS_INTERNET: u32 = 1;
const POINTER_BITS: u32 = 0xc0;

/** For the addresses of one family. */
@unmanaged
export class Query {
  isV6!: Flag;
  isAnswered!: Flag;
  size!: u32;
  /** What TCP sends right before the message. */
  sizePrefix!: Bytes<typeof SIZE_BYTES>;
  message!: Bytes<typeof MOST_QUERY_BYTES>;
}

export const enum Verdict {
  /** It is no reply to this query. */
  Unrelated,
  /** With addresses or without. */
  Answered,
  Truncated,
  ServerFailed,
  /** Or not well formed. */
  Refused,
}

export function readNumber(at: Address): u32 {
  return bswap<u16>(load16(at) as u16);
}

function writeNumber(at: Address, value: u32): void {
  store16(at, bswap<u16>(value as u16));
}

/** Asks for `name` within a `domain`, which may be empty. Returns false if no name could be so. */
export function writeQuery(query: Query, isV6: bool, name: Address, domain: Address): bool {
  const domainLength = textLength(domain);
  if (textLength(name) + (domainLength === 0 ? 0 : domainLength + 1) > MOST_NAME_LENGTH) return false;
  const message = query.message;
  fill(message, 0, HEADER_BYTES);
  // With the port that the system draws, the identifier keeps out replies from those who have not seen the query.
  fillRandom(message, 2);
  writeNumber(message + FLAGS, WANTS_RECURSION);
  writeNumber(message + QUESTION_COUNT, 1);
  let at = writeLabels(message + HEADER_BYTES, name);
  if (at !== 0) at = writeLabels(at, domain);
  if (at === 0) return false;
  store8(at, 0);
  writeNumber(at + 1, isV6 ? TYPE_AAAA : TYPE_A);
  writeNumber(at + 3, CLASS_INTERNET);
  query.isV6 = isV6;
  query.isAnswered = false;
  query.size = (at + 5 - message) as u32;
  writeNumber(query.sizePrefix, query.size);
  return true;
}

/** Returns their end, or 0 for one that is empty or too long. */
function writeLabels(target: Address, name: Address): Address {
  let out = target;
  for (let at = name; load8(at) !== 0; ) {
    const head = out++;
    while (load8(at) !== 0 && load8(at) !== DOT) store8(out++, load8(at++));
    const length = out - head - 1;
    if (length === 0 || length > MOST_LABEL_BYTES) return 0;
    store8(head, length as u32);
    if (load8(at) === DOT) at++;
  }
  return out;
}

/** Adds the addresses of an answer. Aliases need no following: the server has put their addresses in with them. */
export function readReply(query: Query, reply: Address, size: u64, found: AddressList): Verdict {
  if (!repeatsQuery(query, reply, size)) return Verdict.Unrelated;
  const flags = readNumber(reply + FLAGS);
  const code = flags & CODE_BITS;
  if (flags & IS_TRUNCATED) return Verdict.Truncated;
  if (code === NO_SUCH_NAME) return Verdict.Answered;
  if (code !== NO_ERROR) return code === SERVER_FAILURE ? Verdict.ServerFailed : Verdict.Refused;

  const before = found.count;
  let at = reply + query.size;
  for (let left = readNumber(reply + ANSWER_COUNT); left !== 0 && at !== 0; left--) {
    at = readRecord(query, at, reply + size, found);
  }
  if (at !== 0) return Verdict.Answered;
  found.count = before;
  return Verdict.Refused;
}

function repeatsQuery(query: Query, reply: Address, size: u64): bool {
  const message = query.message;
  if (size < query.size || load16(reply) !== load16(message)) return false;
  if (!(readNumber(reply + FLAGS) & IS_REPLY) || readNumber(reply + QUESTION_COUNT) !== 1) return false;
  for (let i = HEADER_BYTES; i < query.size; i++) if (lowerCase(load8(reply + i)) !== load8(message + i)) return false;
  return true;
}

/** Returns where it ends, or 0 if that is past the reply. */
function readRecord(query: Query, start: Address, end: Address, found: AddressList): Address {
  let at = start;
  while (at < end && load8(at) !== 0 && load8(at) < POINTER_BITS) at += load8(at) + 1;
  if (at >= end) return 0;
  at += load8(at) === 0 ? 1 : 2;
  const data = at + RECORD_HEAD_BYTES;
  if (data > end) return 0;
  const size = readNumber(data - 2);
  if (data + size > end) return 0;
  const isAddress = readNumber(at) === (query.isV6 ? TYPE_AAAA : TYPE_A) && readNumber(at + 2) === CLASS_INTERNET;
  if (!isAddress) return data + size;
  if (size !== (query.isV6 ? 16 : 4)) return 0;
  const address = onStack<Endpoint>();
  readAddress(address, data, query.isV6);
  addAddress(found, address);
  return data + size;
}
