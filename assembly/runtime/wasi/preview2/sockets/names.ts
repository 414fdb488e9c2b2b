// wasi:sockets/ip-name-lookup.

import { Bytes } from "../../../../model/abi/record";
import { Address } from "../../../intrinsics";
import { AddressList, Endpoint } from "../../../os/types";
import { recordAt } from "../../../support/records";
import { advanceLookup, Finding, Lookup, startLookup } from "../../network/lookup";
import * as exported from "../addresses";
import { Answer, giveHalf, HalfOutcome } from "../outcomes";
import { AddressStream, Rep, ResourceKind } from "../records";
import { addResource, release, resourceAt } from "../resources";
import { Guest, sessionOf, takeBlock } from "../session";
import { lowerAddress } from "./addresses";
import { Refusal } from "./codes";

@unmanaged
class AddressOutcome {
  isError!: u8;
  isSomeOrCode!: u16;
  isV6!: u16;
  address!: Bytes<16>;
}

/** For any but `Found`. */
function refusalFor(finding: Finding): Refusal {
  switch (finding) {
    case Finding.Pending:
      return Refusal.WouldBlock;
    case Finding.InvalidName:
      return Refusal.InvalidArgument;
    case Finding.UnknownName:
      return Refusal.NameUnresolvable;
    case Finding.Denied:
      return Refusal.AccessDenied;
    case Finding.TemporaryFailure:
      return Refusal.TemporaryResolverFailure;
    default:
      return Refusal.PermanentResolverFailure;
  }
}

export function wasi2_resolve_addresses(
  guest: Guest,
  _network: Rep,
  name: Address,
  length: u64,
  out: HalfOutcome,
): void {
  const session = sessionOf(guest);
  const stream = resourceAt<AddressStream>(session, addResource(session, ResourceKind.Addresses, null));
  stream.block = takeBlock(session);
  const lookup = recordAt<Lookup>(stream.block);
  startLookup(session.wasi, lookup, name, length);
  lookup.advance = exported.advanceLookup();
  const isRefused = lookup.finding === Finding.InvalidName || lookup.finding === Finding.Denied;
  giveHalf(out, isRefused ? (refusalFor(lookup.finding) as Answer) : (stream.rep as Answer));
  if (isRefused) release(session, stream);
}

/** IPv4 comes first, since nothing here knows whether the machine can reach IPv6. */
function nextAddress(stream: AddressStream, found: AddressList): Endpoint | null {
  while (stream.cursor < 2 * found.count) {
    const wantsV6 = stream.cursor >= found.count;
    const address = found.items[stream.cursor % found.count];
    stream.cursor++;
    if (address.isV6 === wantsV6) return address;
  }
  return null;
}

export function wasi2_resolve_next_address(guest: Guest, rep: Rep, out: AddressOutcome): void {
  const session = sessionOf(guest);
  const stream = resourceAt<AddressStream>(session, rep);
  const lookup = recordAt<Lookup>(stream.block);
  advanceLookup(session.wasi, lookup);
  const isFound = lookup.finding === Finding.Found;
  const address = isFound ? nextAddress(stream, lookup.found) : null;
  out.isError = u8(!isFound);
  out.isSomeOrCode = isFound ? u16(address !== null) : (~refusalFor(lookup.finding) as u16);
  if (address === null) return;
  out.isV6 = u16(address.isV6);
  lowerAddress(out.address, address);
}
