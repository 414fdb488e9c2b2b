// The network's grant. It is checked on numbers, in which an address has one spelling, right before the system is asked.

import { MAPPED_PREFIX_BITS, NetworkGrant } from "../../../model/abi/grants";
import { isLibrary } from "../../intrinsics";
import { isUnspecified, isV4Address } from "../../os/endpoints";
import { Endpoint } from "../../os/types";
import { thisProgram } from "../../program";
import { Wasi } from "../state";

/** An executable's were fixed at build time, and a library's host gives them to each instance. */
function countGrants(wasi: Wasi): u32 {
  return isLibrary() ? (wasi.networkCount as u32) : thisProgram().grants.target.networks.length;
}

function grantAt(wasi: Wasi, index: u32): NetworkGrant {
  return isLibrary() ? wasi.networks[index] : thisProgram().grants.target.networks[index];
}

export function isNetworkOpen(wasi: Wasi): bool {
  return countGrants(wasi) !== 0;
}

export function isGranted(wasi: Wasi, endpoint: Endpoint): bool {
  for (let i: u32 = 0; i < countGrants(wasi); i++) {
    const grant = grantAt(wasi, i);
    if (covers(grant, endpoint) && (grant.port === 0 || grant.port === endpoint.port)) return true;
  }
  return false;
}

/**
 * WASI has even a client of UDP bind its socket. So it may have a port of the system's choice, on a granted address or
 * on all. Unless that is granted as it stands, the caller must let in only what comes from the grant.
 */
export function isClientEndpoint(wasi: Wasi, local: Endpoint): bool {
  for (let i: u32 = 0; i < countGrants(wasi); i++) {
    if (local.port === 0 && (isUnspecified(local) || covers(grantAt(wasi, i), local))) return true;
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
