// The name servers and search domains, which the system keeps for each network adapter.

import { Bytes, OptionalRef, Ref } from "../../../../model/abi/record";
import { Address, load16, load32, stackAllocate, store8, store32 } from "../../../intrinsics";
import { onStack, recordAt } from "../../../support/records";
import { isSameText, lowerCase } from "../../../support/text";
import { copyEndpoint, isSameEndpoint, setAddress, V4_LOOPBACK } from "../../endpoints";
import { Endpoint, MOST_NAME_BYTES, MOST_NAME_SERVERS, MOST_SEARCH_DOMAINS, ResolverSettings } from "../../types";
import { GetAdaptersAddresses } from "../dlls/iphlpapi";
import { GetComputerNameExW } from "../dlls/kernel32";
import { mapPages, releasePages } from "../pages";
import { NameSources } from "./name-sources";
import { decodeEndpoint, SocketAddress } from "./socket-address";

const AF_UNSPEC: u32 = 0;
/** GAA_FLAG_SKIP_UNICAST, _ANYCAST, _MULTICAST and _FRIENDLY_NAME. */
const SKIP_ALL_BUT_SERVERS: u32 = 0x27;
const ERROR_BUFFER_OVERFLOW: u32 = 111;
/** Enough for most machines, which saves a slow call that only measures. */
const FIRST_ROOM_BYTES: u32 = 65536;
const IF_OPER_STATUS_UP: u32 = 1;
const COMPUTER_NAME_DNS_DOMAIN: u32 = 2;
/** An adapter that has no server of IPv6 lists three in fec0:0:0:ffff::/64, where none is. */
const PLACEHOLDER_PREFIX: u64 = 0xfec0_0000_0000_ffff;
const LARGEST_ASCII: u32 = 0x7f;

/** The start of IP_ADAPTER_ADDRESSES. */
@unmanaged
class Adapter {
  protected lengthAndIndex!: u64;
  next!: OptionalRef<Adapter>;
  protected nameAndAddresses!: Bytes<32>;
  firstServer!: OptionalRef<Server>;
  domain!: Address;
  protected descriptionAndHardware!: Bytes<40>;
  status!: u32;
}

/** The start of IP_ADAPTER_DNS_SERVER_ADDRESS. */
@unmanaged
class Server {
  protected length!: u64;
  next!: OptionalRef<Server>;
  address!: Ref<SocketAddress>;
}

/** The servers have no port yet. The system publishes no times or counts, so those are the defaults of resolv.conf. */
export function readResolverSettings(_sources: NameSources, settings: ResolverSettings): void {
  settings.serverCount = 0;
  settings.domainCount = 0;
  settings.leastDots = 1;
  settings.timeoutSeconds = 5;
  settings.attempts = 2;
  const domain = stackAllocate(2 * MOST_NAME_BYTES);
  const size = stackAllocate(4);
  store32(size, MOST_NAME_BYTES);
  if (GetComputerNameExW(COMPUTER_NAME_DNS_DOMAIN, domain, size) !== 0) addDomain(settings, domain);
  readAdapters(settings);
  if (settings.serverCount !== 0) return;
  setAddress(settings.servers[0], 0, V4_LOOPBACK, false);
  settings.serverCount = 1;
}

function readAdapters(settings: ResolverSettings): void {
  const size = stackAllocate(4);
  store32(size, FIRST_ROOM_BYTES);
  for (let error = ERROR_BUFFER_OVERFLOW; error === ERROR_BUFFER_OVERFLOW; ) {
    const bytes = load32(size);
    const room = mapPages(0, bytes);
    if (room === 0) return;
    error = GetAdaptersAddresses(AF_UNSPEC, SKIP_ALL_BUT_SERVERS, 0, room, size);
    if (error === 0) addAdapters(settings, recordAt<Adapter>(room));
    releasePages(room, bytes);
  }
}

/** The system lists them in its order of preference. */
function addAdapters(settings: ResolverSettings, first: Adapter): void {
  for (let adapter: Adapter | null = first; adapter !== null; adapter = adapter.next) {
    if (adapter.status !== IF_OPER_STATUS_UP) continue;
    for (let server = adapter.firstServer; server !== null; server = server.next) addServer(settings, server.address);
    if (adapter.domain !== 0) addDomain(settings, adapter.domain);
  }
}

function addServer(settings: ResolverSettings, address: SocketAddress): void {
  const server = onStack<Endpoint>();
  decodeEndpoint(address, server);
  server.port = 0;
  if (settings.serverCount === MOST_NAME_SERVERS || server.high === PLACEHOLDER_PREFIX) return;
  for (let i: u32 = 0; i < settings.serverCount; i++) if (isSameEndpoint(settings.servers[i], server)) return;
  copyEndpoint(settings.servers[settings.serverCount], server);
  settings.serverCount++;
}

/** Takes UTF-16, and skips a domain that is empty, known already, or not in ASCII. */
function addDomain(settings: ResolverSettings, wide: Address): void {
  if (settings.domainCount === MOST_SEARCH_DOMAINS || load16(wide) === 0) return;
  const text = settings.domains[settings.domainCount].text;
  let length: u32 = 0;
  for (; load16(wide + 2 * length) !== 0; length++) {
    if (load16(wide + 2 * length) > LARGEST_ASCII || length === MOST_NAME_BYTES - 1) return;
    store8(text + length, lowerCase(load16(wide + 2 * length)));
  }
  store8(text + length, 0);
  for (let i: u32 = 0; i < settings.domainCount; i++) if (isSameText(settings.domains[i].text, text)) return;
  settings.domainCount++;
}
