// WASI 0.2 for a component's library: a module's grants, and the network.

import { Phrase } from "../../model/abi/embedder";
import { SuppliedGrants } from "../../model/abi/embedding";
import { MAPPED_PREFIX_BITS, MOST_NETWORKS, NetworkGrant } from "../../model/abi/grants";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Items } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { Address, load8 } from "../intrinsics";
import { attachSuppliedGrants } from "../library/grants";
import { digitOf, parseAddress } from "../os/endpoints";
import { Endpoint } from "../os/types";
import { allocate } from "../store/allocation";
import { onStack, recordAt, sizeOf } from "../support/records";
import { countTexts, SLASH, textLength } from "../support/text";
import { addName, leaveWithFailure } from "../thread/failure";
import { sessionOf } from "../wasi/preview2/session";
import { finishTails } from "../wasi/preview2/tails";
import { failWith } from "./failures";
import { releaseComponent } from "./instance";

const COLON: u32 = 0x3a;
const LEFT_BRACKET: u32 = 0x5b;
const RIGHT_BRACKET: u32 = 0x5d;
const ADDRESS_BITS: u32 = 128;
const MOST_PORT: u32 = 65535;

export function attachComponentGrants(instance: InstanceHeader, grants: SuppliedGrants): void {
  attachSuppliedGrants(instance, grants);
  const texts = grants.networkList;
  if (texts === null) return;
  const wasi = instance.wasiState!;
  const count = countTexts(texts);
  wasi.networks = recordAt<Items<NetworkGrant>>(allocate(wasi.store, count * sizeOf<NetworkGrant>()));
  for (let i: u64 = 0; i < count; i++) {
    if (i < (MOST_NETWORKS as u64) && parseNetwork(wasi.networks[i], texts[i])) continue;
    failWith(instance.context, Trap.BadArgument, Phrase.BadNetwork);
    addName(instance.context, texts[i], textLength(texts[i]));
    leaveWithFailure(instance.context, Trap.BadArgument);
  }
  wasi.networkCount = count;
}

/** Sends what the sockets still hold, as an executable does before it ends. */
export function releaseComponentWithWasi(instance: InstanceHeader): void {
  releaseComponent(instance);
  const wasi = instance.wasiState;
  if (wasi !== null && wasi.session !== 0) finishTails(sessionOf(instance));
}

/** Takes what model/network.ts does for `--net`. */
function parseNetwork(grant: NetworkGrant, text: Address): bool {
  const end = text + textLength(text);
  const colon = findLast(text, end, COLON);
  const isClosed = findLast(text, colon, SLASH) !== colon || findLast(text, colon, RIGHT_BRACKET) !== colon;
  // The last colon of a bare IPv6 address is its own.
  const rangeEnd = isClosed || findLast(text, colon, COLON) === colon ? colon : end;
  const slash = findLast(text, rangeEnd, SLASH);
  const brackets = u64(load8(text) === LEFT_BRACKET && slash - text >= 2 && load8(slash - 1) === RIGHT_BRACKET);
  const address = onStack<Endpoint>();
  if (!parseAddress(address, text + brackets, slash - text - 2 * brackets) || (brackets !== 0 && !address.isV6))
    return false;
  const mappedBits: u32 = address.isV6 ? 0 : MAPPED_PREFIX_BITS;
  const bits = slash === rangeEnd ? ADDRESS_BITS - mappedBits : parseDecimal(slash + 1, rangeEnd);
  grant.high = address.high;
  grant.low = address.low;
  grant.prefixBits = mappedBits + bits;
  grant.port = rangeEnd === end ? 0 : parseDecimal(rangeEnd + 1, end);
  return bits <= ADDRESS_BITS - mappedBits && (rangeEnd === end || grant.port - 1 < MOST_PORT);
}

/** Gives `end` if there is none. */
function findLast(start: Address, end: Address, byte: u32): Address {
  for (let at = end; at > start; at--) if (load8(at - 1) === byte) return at - 1;
  return end;
}

/** Of up to five digits with no leading zero. Gives all ones for any other text. */
function parseDecimal(start: Address, end: Address): u32 {
  if (end - start - 1 >= 5 || (end - start > 1 && digitOf(load8(start)) === 0)) return u32.MAX_VALUE;
  let value: u32 = 0;
  for (let at = start; at < end; at++) {
    if (digitOf(load8(at)) >= 10) return u32.MAX_VALUE;
    value = value * 10 + digitOf(load8(at));
  }
  return value;
}
