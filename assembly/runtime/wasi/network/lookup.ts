// Finds the addresses of a name, and never waits: the caller waits for the lookup's socket or its deadline, and then
// lets it go on. The hosts file comes first. Then each spelling of the name, with a search domain or without, is put to
// the granted name servers in turn, for both families at once.

import { Bytes, Flag, Inline } from "../../../model/abi/record";
import { Address, fill, isLibrary, load8 } from "../../intrinsics";
import { addAddress, copyEndpoint, parseAddress, setAddress, V4_LOOPBACK } from "../../os/endpoints";
import {
  closeNameSources,
  connectSocket,
  findInHosts,
  openNameSources,
  openSocket,
  readClock,
  readResolverSettings,
  receiveBytes,
  sendBytes,
} from "../../os/index";
import {
  AddressList,
  Clock,
  DomainName,
  Endpoint,
  ErrorCode,
  Handle,
  NANOSECONDS_PER_SECOND,
  ResolverSettings,
  Result,
} from "../../os/types";
import { addressOf, onStack } from "../../support/records";
import { DOT, isSameText, textLength, textOf } from "../../support/text";
import { closeDescriptor } from "../descriptors";
import { Wasi } from "../state";
import { becomesReady, Transfer } from "../transfer";
import { isGranted, isNetworkOpen } from "./access";
import { encodeName } from "./host-names";
import { Query, readNumber, readReply, SIZE_BYTES, Verdict, writeQuery } from "./messages";
import { adoptSocket } from "./sockets";

const SERVER_PORT: u32 = 53;
const MOST_REPLY_BYTES: u32 = 65535 + SIZE_BYTES;
const LEFT_BRACKET: u32 = 0x5b;
const RIGHT_BRACKET: u32 = 0x5d;

export const enum Finding {
  Pending,
  Found,
  InvalidName,
  UnknownName,
  /** The network is closed, or no name server is granted. */
  Denied,
  TemporaryFailure,
  PermanentFailure,
}

@unmanaged
export class Lookup {
  /** The code of `advanceLookup`, so that a program which polls but looks up no name does not link that. */
  advance!: Address;
  finding!: Finding;
  /** It ended with a dot, and so is tried in no search domain. */
  isAbsolute!: Flag;
  /** How many spellings have been begun, and how many tries with the last. */
  spellings!: u32;
  tries!: u32;
  /** The descriptor of this try's socket, or 0. */
  socket!: u32;
  isOverTcp!: Flag;
  isConnecting!: Flag;
  /** How much of `reply` is filled. */
  received!: u64;
  /** Of this try, in monotonic time. */
  deadline!: u64;
  found!: Inline<AddressList>;
  name!: Inline<DomainName>;
  settings!: Inline<ResolverSettings>;
  ipv4!: Inline<Query>;
  ipv6!: Inline<Query>;
  reply!: Bytes<typeof MOST_REPLY_BYTES>;
}

/** Takes valid UTF-8. */
export function startLookup(wasi: Wasi, lookup: Lookup, name: Address, length: u64): void {
  fill(addressOf(lookup), 0, lookup.reply - addressOf(lookup));
  lookup.finding = findLocally(wasi, lookup, name, length);
  if (lookup.finding === Finding.Pending) startSpelling(wasi, lookup);
}

export function stopLookup(wasi: Wasi, lookup: Lookup): void {
  if (lookup.socket !== 0) closeDescriptor(wasi, lookup.socket);
  lookup.socket = 0;
}

function findLocally(wasi: Wasi, lookup: Lookup, name: Address, length: u64): Finding {
  const address = onStack<Endpoint>();
  const brackets = u64(length > 2 && load8(name) === LEFT_BRACKET && load8(name + length - 1) === RIGHT_BRACKET);
  if (parseAddress(address, name + brackets, length - 2 * brackets)) {
    addAddress(lookup.found, address);
    return Finding.Found;
  }
  lookup.isAbsolute = length !== 0 && load8(name + length - 1) === DOT;
  if (!encodeName(name, length - u64(lookup.isAbsolute), lookup.name.text)) return Finding.InvalidName;
  if (!isNetworkOpen(wasi)) return Finding.Denied;
  // A library's process is not confined, so it can read the files as they are now.
  if (isLibrary()) openNameSources(wasi.nameSources);
  const finding = findInSources(wasi, lookup);
  if (isLibrary()) closeNameSources(wasi.nameSources);
  return finding;
}

function findInSources(wasi: Wasi, lookup: Lookup): Finding {
  const address = onStack<Endpoint>();
  findInHosts(wasi.nameSources, lookup.name.text, lookup.found);
  if (lookup.found.count === 0 && isLocalhost(lookup.name.text)) {
    setAddress(address, 0, V4_LOOPBACK, false);
    addAddress(lookup.found, address);
    setAddress(address, 0, 1, true);
    addAddress(lookup.found, address);
  }
  if (lookup.found.count !== 0) return Finding.Found;
  readResolverSettings(wasi.nameSources, lookup.settings);
  return keepGrantedServers(wasi, lookup.settings) ? Finding.Pending : Finding.Denied;
}

/** RFC 6761, section 6.3: no server is asked for such a name. */
function isLocalhost(name: Address): bool {
  let label = name + textLength(name);
  while (label > name && load8(label - 1) !== DOT) label--;
  return isSameText(label, textOf("localhost"));
}

/** A query can carry anything to anyone, so it needs a grant like any datagram. Returns whether any is left. */
function keepGrantedServers(wasi: Wasi, settings: ResolverSettings): bool {
  let count: u32 = 0;
  for (let i: u32 = 0; i < settings.serverCount; i++) {
    const server = settings.servers[i];
    server.port = SERVER_PORT;
    if (isGranted(wasi, server)) copyEndpoint(settings.servers[count++], server);
  }
  settings.serverCount = count;
  return count !== 0;
}

function finish(wasi: Wasi, lookup: Lookup, otherwise: Finding): void {
  stopLookup(wasi, lookup);
  lookup.finding = lookup.found.count !== 0 ? Finding.Found : otherwise;
}

function startSpelling(wasi: Wasi, lookup: Lookup): void {
  const settings = lookup.settings;
  const name = lookup.name.text;
  const domainCount: u32 = lookup.isAbsolute ? 0 : settings.domainCount;
  let dots: u32 = 0;
  for (let at = name; load8(at) !== 0; at++) if (load8(at) === DOT) dots++;
  while (lookup.spellings <= domainCount) {
    // The index behind the last domain stands for the bare name.
    const index = (lookup.spellings + (dots >= settings.leastDots ? domainCount : 0)) % (domainCount + 1);
    const domain = index === domainCount ? textOf("") : settings.domains[index].text;
    lookup.spellings++;
    if (!writeQuery(lookup.ipv4, false, name, domain) || !writeQuery(lookup.ipv6, true, name, domain)) continue;
    lookup.tries = 0;
    startTry(wasi, lookup, Finding.TemporaryFailure);
    return;
  }
  finish(wasi, lookup, Finding.UnknownName);
}

/** `failure`: how the try before has ended. If that gave the addresses of one family, they will do. */
function startTry(wasi: Wasi, lookup: Lookup, failure: Finding): void {
  while (lookup.found.count === 0 && lookup.tries < lookup.settings.attempts * lookup.settings.serverCount) {
    lookup.tries++;
    if (callServer(wasi, lookup, false)) return;
  }
  finish(wasi, lookup, failure);
}

function callServer(wasi: Wasi, lookup: Lookup, isOverTcp: bool): bool {
  stopLookup(wasi, lookup);
  const settings = lookup.settings;
  const server = settings.servers[(lookup.tries - 1) % settings.serverCount];
  const number = adoptSocket(wasi, openSocket(server.isV6, isOverTcp));
  if (number < 0) return false;
  lookup.socket = number as u32;
  lookup.isOverTcp = isOverTcp;
  lookup.isConnecting = isOverTcp;
  lookup.received = 0;
  lookup.deadline = readClock(wasi.clocks, Clock.Monotonic) + NANOSECONDS_PER_SECOND * settings.timeoutSeconds;
  return connectSocket(handleOf(wasi, lookup), server) >= 0 && (isOverTcp || sendQueries(wasi, lookup));
}

function handleOf(wasi: Wasi, lookup: Lookup): Handle {
  return wasi.descriptors[lookup.socket].handle;
}

function sendQueries(wasi: Wasi, lookup: Lookup): bool {
  return sendQuery(wasi, lookup, lookup.ipv4) && sendQuery(wasi, lookup, lookup.ipv6);
}

function sendQuery(wasi: Wasi, lookup: Lookup, query: Query): bool {
  const prefix = lookup.isOverTcp ? SIZE_BYTES : 0;
  const size = query.size + prefix;
  return query.isAnswered || sendBytes(handleOf(wasi, lookup), query.message - prefix, size, null) === (size as Result);
}

/** Goes on as far as it can without a wait. */
export function advanceLookup(wasi: Wasi, lookup: Lookup): void {
  while (lookup.finding === Finding.Pending) {
    const verdict = lookup.isConnecting ? finishConnecting(wasi, lookup) : takeReply(wasi, lookup);
    if (verdict === Verdict.Unrelated && readClock(wasi.clocks, Clock.Monotonic) < lookup.deadline) return;
    if (verdict === Verdict.Truncated && !lookup.isOverTcp && callServer(wasi, lookup, true)) continue;
    if (verdict !== Verdict.Answered) {
      startTry(wasi, lookup, verdict === Verdict.Refused ? Finding.PermanentFailure : Finding.TemporaryFailure);
    } else if (lookup.ipv4.isAnswered && lookup.ipv6.isAnswered) {
      if (lookup.found.count === 0) startSpelling(wasi, lookup);
      else finish(wasi, lookup, Finding.Found);
    }
  }
}

function finishConnecting(wasi: Wasi, lookup: Lookup): Verdict {
  if (!becomesReady(handleOf(wasi, lookup), Transfer.Write, 0)) return Verdict.Unrelated;
  lookup.isConnecting = false;
  return sendQueries(wasi, lookup) ? Verdict.Unrelated : Verdict.ServerFailed;
}

/** Reads one datagram, or over TCP as far as the end of one reply. `Unrelated` is also for none. */
function takeReply(wasi: Wasi, lookup: Lookup): Verdict {
  const reply = lookup.reply;
  if (!lookup.isOverTcp) {
    const size = receiveBytes(handleOf(wasi, lookup), reply, MOST_REPLY_BYTES, null);
    if (size < 0) return size === -ErrorCode.WouldBlock ? Verdict.Unrelated : Verdict.ServerFailed;
    return judgeReply(lookup, reply, size);
  }
  while (true) {
    const wanted: u64 = SIZE_BYTES + (lookup.received < SIZE_BYTES ? 0 : readNumber(reply));
    if (lookup.received === wanted) {
      lookup.received = 0;
      return judgeReply(lookup, reply + SIZE_BYTES, wanted - SIZE_BYTES);
    }
    const count = receiveBytes(handleOf(wasi, lookup), reply + lookup.received, wanted - lookup.received, null);
    if (count <= 0) return count === -ErrorCode.WouldBlock ? Verdict.Unrelated : Verdict.ServerFailed;
    lookup.received += count as u64;
  }
}

function judgeReply(lookup: Lookup, reply: Address, size: u64): Verdict {
  const verdict = judgeAsReplyTo(lookup.ipv4, reply, size, lookup.found);
  return verdict === Verdict.Unrelated ? judgeAsReplyTo(lookup.ipv6, reply, size, lookup.found) : verdict;
}

function judgeAsReplyTo(query: Query, reply: Address, size: u64, found: AddressList): Verdict {
  const verdict = query.isAnswered ? Verdict.Unrelated : readReply(query, reply, size, found);
  if (verdict === Verdict.Answered) query.isAnswered = true;
  return verdict;
}
