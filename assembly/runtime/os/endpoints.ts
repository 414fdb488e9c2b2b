// IP addresses: their kinds, their bytes and their text. This is the same on every system.

import { MAPPED_PREFIX } from "../../model/abi/grants";
import { Address, copyForward, fill, load8, load32, load64, stackAllocate, store8 } from "../intrinsics";
import { addressOf, sizeOf } from "../support/records";
import { DOT } from "../support/text";
import { AddressList, Endpoint, MOST_ADDRESSES } from "./types";

/** The lower half of 127.0.0.1. */
export const V4_LOOPBACK: u64 = MAPPED_PREFIX | 0x7f00_0001;

const COLON: u32 = 0x3a;
const V6_BYTES: u32 = 16;

/** With no port. */
export function setAddress(endpoint: Endpoint, high: u64, low: u64, isV6: bool): void {
  fill(addressOf(endpoint), 0, sizeOf<Endpoint>());
  endpoint.high = high;
  endpoint.low = low;
  endpoint.isV6 = isV6;
}

/** From 4 or 16 bytes in the network's order. */
export function readAddress(endpoint: Endpoint, bytes: Address, isV6: bool): void {
  if (isV6) setAddress(endpoint, bswap<u64>(load64(bytes)), bswap<u64>(load64(bytes + 8)), true);
  else setAddress(endpoint, 0, MAPPED_PREFIX | (bswap<u32>(load32(bytes)) as u64), false);
}

export function copyEndpoint(target: Endpoint, source: Endpoint): void {
  copyForward(addressOf(target), addressOf(source), sizeOf<Endpoint>());
}

/** In whichever family it was given. */
export function isV4Address(high: u64, low: u64): bool {
  return high === 0 && low >> 32 === MAPPED_PREFIX >> 32;
}

export function isUnspecified(endpoint: Endpoint): bool {
  return endpoint.high === 0 && (endpoint.low === 0 || endpoint.low === MAPPED_PREFIX);
}

/** Multicast, or IPv4's broadcast. */
export function isGroup(endpoint: Endpoint): bool {
  if (!isV4Address(endpoint.high, endpoint.low)) return endpoint.high >> 56 === 0xff;
  return (endpoint.low as u32) >> 28 === 0xe || (endpoint.low as u32) === u32.MAX_VALUE;
}

export function isSameEndpoint(one: Endpoint, other: Endpoint): bool {
  return one.high === other.high && one.low === other.low && one.port === other.port;
}

/** Unless the list has it or is full. A mapped address becomes one of IPv4. */
export function addAddress(list: AddressList, address: Endpoint): void {
  for (let i: u32 = 0; i < list.count; i++) if (isSameEndpoint(list.items[i], address)) return;
  if (list.count === MOST_ADDRESSES) return;
  setAddress(list.items[list.count], address.high, address.low, !isV4Address(address.high, address.low));
  list.count++;
}

/** Takes what `inet_pton` does, in either family. */
export function parseAddress(endpoint: Endpoint, text: Address, length: u64): bool {
  const bytes = stackAllocate(V6_BYTES);
  const isV6 = !parseV4(bytes, text, text + length);
  if (isV6 && !parseV6(bytes, text, text + length)) return false;
  readAddress(endpoint, bytes, isV6);
  return true;
}

/** A leading zero is refused, since other programs read it as octal. */
function parseV4(bytes: Address, text: Address, end: Address): bool {
  let at = text;
  for (let i: u32 = 0; i < 4; i++) {
    if (i !== 0 && (at === end || load8(at++) !== DOT)) return false;
    const first = at;
    let value: u32 = 0;
    while (at < end && at - first < 3 && digitOf(load8(at)) < 10) value = value * 10 + digitOf(load8(at++));
    if (at === first || value > 255 || (at - first > 1 && digitOf(load8(first)) === 0)) return false;
    store8(bytes + i, value);
  }
  return at === end;
}

/** RFC 4291, section 2.2. */
function parseV6(bytes: Address, text: Address, end: Address): bool {
  let at = text;
  let count: u32 = 0;
  // How many bytes come before the `::`.
  let gap: i32 = -1;
  if (end - at >= 2 && load8(at) === COLON && load8(at + 1) === COLON) {
    gap = 0;
    at += 2;
  }
  while (at < end) {
    if (count + 4 <= V6_BYTES && parseV4(bytes + count, at, end)) {
      count += 4;
      break;
    }
    const first = at;
    let value: u32 = 0;
    while (at < end && at - first < 4 && digitOf(load8(at)) < 16) value = value * 16 + digitOf(load8(at++));
    if (at === first || count === V6_BYTES) return false;
    store8(bytes + count++, value >> 8);
    store8(bytes + count++, value);
    if (at === end) break;
    if (load8(at++) !== COLON || at === end) return false;
    if (load8(at) !== COLON) continue;
    if (gap >= 0) return false;
    gap = count;
    at++;
  }
  if (gap < 0 || count === V6_BYTES) return gap < 0 && count === V6_BYTES;
  for (let i: i32 = V6_BYTES - 1, from: i32 = count - 1; i >= gap; i--, from--) {
    store8(bytes + (i as u32), from >= gap ? load8(bytes + (from as u32)) : 0);
  }
  return true;
}

/** Of a hexadecimal digit, and 16 for any other byte. */
export function digitOf(byte: u32): u32 {
  if (byte - 0x30 < 10) return byte - 0x30;
  return (byte | 0x20) - 0x61 < 6 ? (byte | 0x20) - 0x61 + 10 : 16;
}
