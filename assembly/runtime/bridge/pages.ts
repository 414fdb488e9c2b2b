// Native memory for JavaScript: address space, bytes in and out, and buffers that show it in place.

import { Address, load64, stackAllocate, store64, synchronizeCode } from "../intrinsics";
import { protectPages, releasePages, reservePages } from "../os/index";
import { Protection } from "../os/types";
import { moveBytes } from "../support/bytes";
import * as addresses from "./addresses";
import { mailboxOf, numberOf, wordOf } from "./mailbox";
import {
  Environment,
  napi_adjust_external_memory,
  napi_create_external_arraybuffer,
  napi_detach_arraybuffer,
  napi_get_buffer_info,
  napi_get_cb_info,
  UNDEFINED,
  Value,
} from "./napi";

const enum Transfer {
  Read,
  Write,
  WriteCode,
}

/** `(bytes)` gives an address, or 0. */
export function reserve(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  mailbox.result = numberOf(reservePages(0, wordOf(mailbox.first)));
  return UNDEFINED;
}

/** `(address, bytes, protection)` gives what `protectPages` does. */
export function protect(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  mailbox.result = numberOf(
    protectPages(wordOf(mailbox.first), wordOf(mailbox.second), wordOf(mailbox.third) as Protection),
  );
  return UNDEFINED;
}

/** `(address, bytes)` */
export function release(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  releasePages(wordOf(mailbox.first), wordOf(mailbox.second));
  return UNDEFINED;
}

// These three take an address from the mailbox, and a `Uint8Array` as JavaScript's argument.

export function readBytes(environment: Environment, info: u64): Value {
  return transfer(environment, info, Transfer.Read);
}

export function writeBytes(environment: Environment, info: u64): Value {
  return transfer(environment, info, Transfer.Write);
}

export function writeCode(environment: Environment, info: u64): Value {
  return transfer(environment, info, Transfer.WriteCode);
}

function transfer(environment: Environment, info: u64, kind: Transfer): Value {
  const address = wordOf(mailboxOf(environment, info).first);
  const array = stackAllocate(16);
  store64(array + 8, 0);
  napi_get_buffer_info(environment, firstValue(environment, info), array, array + 8);
  const size = load64(array + 8);
  if (kind === Transfer.Read) moveBytes(load64(array), address, size);
  else moveBytes(address, load64(array), size);
  if (kind === Transfer.WriteCode) synchronizeCode(address, address + size);
  return UNDEFINED;
}

/** `(address, bytes, ticket)` gives an `ArrayBuffer`. The word at `ticket`, if any, is cleared once no buffer shows the bytes. */
export function view(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  return externalBuffer(
    environment,
    wordOf(mailbox.first),
    wordOf(mailbox.second),
    addresses.returnTicket(),
    wordOf(mailbox.third),
  );
}

/** `(bytes)` tells the engine's collector that its objects hold so much more native memory, or less. */
export function weigh(environment: Environment, info: u64): Value {
  napi_adjust_external_memory(environment, wordOf(mailboxOf(environment, info).first), stackAllocate(8));
  return UNDEFINED;
}

export function detach(environment: Environment, info: u64): Value {
  napi_detach_arraybuffer(environment, firstValue(environment, info));
  return UNDEFINED;
}

export function externalBuffer(
  environment: Environment,
  start: Address,
  size: u64,
  finalizer: Address,
  hint: u64,
): Value {
  const result = stackAllocate(8);
  store64(result, UNDEFINED);
  napi_create_external_arraybuffer(environment, start, size, finalizer, hint, result);
  return load64(result);
}

function firstValue(environment: Environment, info: u64): Value {
  const count = stackAllocate(16);
  store64(count, 1);
  napi_get_cb_info(environment, info, count, count + 8, 0, 0);
  return load64(count + 8);
}
