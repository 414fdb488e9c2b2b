// Winsock's form of an endpoint.

import { Address } from "../../../intrinsics";
import { addressOf, addressOfField } from "../../../support/records";
import { readAddress } from "../../endpoints";
import { Endpoint } from "../../types";

export const AF_INET: u16 = 2;
export const AF_INET6: u16 = 23;

/** SOCKADDR_IN6, whose start serves as SOCKADDR_IN. All but the family and the scope are big-endian. */
@unmanaged
export class SocketAddress {
  family!: u16;
  port!: u16;
  v4AddressOrFlow!: u32;
  high!: u64;
  low!: u64;
  scope!: u32;
}

export function encodeEndpoint(address: SocketAddress, endpoint: Endpoint): Address {
  const isV6 = endpoint.isV6;
  address.family = isV6 ? AF_INET6 : AF_INET;
  address.port = bswap<u16>(endpoint.port as u16);
  address.v4AddressOrFlow = bswap<u32>(isV6 ? endpoint.flow : (endpoint.low as u32));
  address.high = isV6 ? bswap<u64>(endpoint.high) : 0;
  address.low = isV6 ? bswap<u64>(endpoint.low) : 0;
  address.scope = isV6 ? endpoint.scope : 0;
  return addressOf(address);
}

export function decodeEndpoint(address: SocketAddress, endpoint: Endpoint): void {
  const isV6 = address.family === AF_INET6;
  readAddress(endpoint, isV6 ? addressOfField(address.high) : addressOfField(address.v4AddressOrFlow), isV6);
  endpoint.port = bswap<u16>(address.port);
  if (!isV6) return;
  endpoint.flow = bswap<u32>(address.v4AddressOrFlow);
  endpoint.scope = address.scope;
}
