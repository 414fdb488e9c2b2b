// The network's grant. It is checked on numbers, in which an address has one spelling, right before the system is asked.

import { MAPPED_PREFIX_BITS, NetworkGrant } from "../../../model/abi/grants";
import { isUnspecified, isV4Address } from "../../os/endpoints";
import { Endpoint } from "../../os/types";
import { thisProgram } from "../../program";

export function isNetworkOpen(): bool {
  return thisProgram().grants.target.networks.length !== 0;
}

export function isGranted(endpoint: Endpoint): bool {
  for (const grant of thisProgram().grants.target.networks) {
    if (covers(grant, endpoint) && (grant.port === 0 || grant.port === endpoint.port)) return true;
  }
  return false;
}

/**
 * WASI has even a client of UDP bind its socket. So it may have a port of the system's choice, on a granted address or
 * on all. Unless that is granted as it stands, the caller must let in only what comes from the grant.
 */
export function isClientEndpoint(local: Endpoint): bool {
  for (const grant of thisProgram().grants.target.networks) {
    if (local.port === 0 && (isUnspecified(local) || covers(grant, local))) return true;
  }
  return false;
}

function covers(grant: NetworkGrant, address: Endpoint): bool {
  const bits = grant.prefixBits;
  // `::/0` is all of IPv6, but not the IPv4 that is mapped into it.
  if (bits < MAPPED_PREFIX_BITS && isV4Address(address.high, address.low)) return false;
  if (bits <= 64) return (clz(grant.high ^ address.high) as u32) >= bits;
  return grant.high === address.high && (clz(grant.low ^ address.low) as u32) >= bits - 64;
}
