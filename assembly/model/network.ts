// The addresses that a guest may use, as `ADDRESS[/BITS][:PORT]` spells them.

import { FailureKind, fail } from "../support/failure";
import { MAPPED_PREFIX, MAPPED_PREFIX_BITS } from "./abi/grants";

const ADDRESS_BITS: i32 = 128;
const GROUP_COUNT: i32 = 8;
const MOST_PORT: i32 = 65535;

/** As a `NetworkGrant` has it. */
export class Network {
  high: u64 = 0;
  low: u64 = 0;
  prefixBits: u32 = ADDRESS_BITS;
  port: u32 = 0;
}

/** Null on failure. */
export function parseNetwork(text: string): Network | null {
  const network = new Network();
  const problem = readNetwork(network, text);
  if (problem === "") return network;
  fail(FailureKind.Usage, `cannot grant the network "${text}": ${problem}`);
  return null;
}

/** Returns what is wrong, or nothing. */
function readNetwork(network: Network, text: string): string {
  const colon = text.lastIndexOf(":");
  const addressEnd = max(text.indexOf("/"), text.indexOf("]"));
  // The last colon of a bare IPv6 address is its own.
  const hasPort = addressEnd >= 0 ? colon > addressEnd : colon >= 0 && colon === text.indexOf(":");
  const range = hasPort ? text.slice(0, colon) : text;
  const slash = range.indexOf("/");
  const address = slash < 0 ? range : range.slice(0, slash);

  const v4 = parseV4(address);
  const isBracketed = address.startsWith("[") && address.endsWith("]");
  if (v4 >= 0) network.low = MAPPED_PREFIX | (v4 as u64);
  else if (!readV6(network, isBracketed ? address.slice(1, -1) : address))
    return "give an address in numbers, such as 127.0.0.1, 10.0.0.0/8:443 or [::1]:8080";

  const mostBits = v4 >= 0 ? ADDRESS_BITS - (MAPPED_PREFIX_BITS as i32) : ADDRESS_BITS;
  const bits = slash < 0 ? mostBits : parseDecimal(range.slice(slash + 1), mostBits);
  if (bits < 0) return `the bits behind the slash must be from 0 to ${mostBits}`;
  network.prefixBits = ADDRESS_BITS - mostBits + bits;
  if (!hasPort) return "";
  const port = parseDecimal(text.slice(colon + 1), MOST_PORT);
  network.port = port;
  return port > 0 ? "" : `the port must be from 1 to ${MOST_PORT}; leave it out to grant all`;
}

/** Gives -1 for any other text. That includes a leading zero, which other programs read as octal. */
function parseDecimal(text: string, most: i32): i32 {
  const value = text.length <= 5 ? i32.parse(text, 10) : -1;
  return value <= most && value.toString() === text ? max(value, -1) : -1;
}

/** Likewise. */
function parseV4(text: string): i64 {
  const parts = text.split(".");
  let value: i64 = parts.length === 4 ? 0 : -1;
  for (let i = 0; i < parts.length && value >= 0; i++) {
    const byte = parseDecimal(parts[i], 255);
    value = byte < 0 ? -1 : (value << 8) | (byte as i64);
  }
  return value;
}

/** RFC 4291, section 2.2. */
function readV6(network: Network, text: string): bool {
  const gap = text.indexOf("::");
  const groups: i32[] = [];
  const behindGap: i32[] = [];
  if (!readGroups(groups, gap < 0 ? text : text.slice(0, gap), gap < 0)) return false;
  if (gap >= 0 && !readGroups(behindGap, text.slice(gap + 2), true)) return false;
  const missing = GROUP_COUNT - groups.length - behindGap.length;
  if (gap < 0 ? missing !== 0 : missing < 1) return false;
  const all = groups.concat(new Array<i32>(missing)).concat(behindGap);
  for (let i = 0; i < GROUP_COUNT; i++) {
    network.high = (network.high << 16) | (network.low >> 48);
    network.low = (network.low << 16) | (all[i] as u64);
  }
  return true;
}

/** `isLast`: the text ends the address, and so may end in the four numbers of IPv4. */
function readGroups(groups: i32[], text: string, isLast: bool): bool {
  if (text === "") return true;
  const parts = text.split(":");
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    const v4 = isLast && i === parts.length - 1 ? parseV4(part) : -1;
    if (v4 >= 0) {
      groups.push((v4 >> 16) as i32);
      groups.push((v4 & 0xffff) as i32);
      continue;
    }
    if (part === "" || part.length > 4) return false;
    for (let j = 0; j < part.length; j++) if (!"0123456789abcdefABCDEF".includes(part.charAt(j))) return false;
    groups.push(i32.parse(part, 16));
  }
  return true;
}
