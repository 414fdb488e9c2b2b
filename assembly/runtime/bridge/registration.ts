// What Node and Deno call once in each thread that loads the bridge.

import { Address, isProcessorSupported, load64, stackAllocate } from "../intrinsics";
import { mapPages, protectPages, releasePages } from "../os/index";
import { LARGEST_PAGE_BYTES, Protection } from "../os/types";
import { addressOf, recordAt } from "../support/records";
import { textLength, textOf } from "../support/text";
import * as addresses from "./addresses";
import { Mailbox, numberOf, STACK_BYTES, THREAD_BYTES } from "./mailbox";
import {
  Environment,
  napi_create_double,
  napi_create_function,
  napi_create_string_utf8,
  napi_set_property,
  Value,
} from "./napi";
import { externalBuffer } from "./pages";
import { createWatch } from "./watch";

/** Leaves `exports` empty on an old processor, or if there is no room for the stack. */
export function napi_register_module_v1(environment: Environment, exports: Value): Value {
  const stack = isProcessorSupported() ? mapAlignedStack() : 0;
  if (stack === 0) return exports;
  const mailbox = recordAt<Mailbox>(stack);
  mailbox.stackAddress = numberOf(stack);
  mailbox.callbackAddress = numberOf(addresses.suspend());
  define(environment, exports, "stack", externalBuffer(environment, stack, THREAD_BYTES, addresses.endThread(), 0));
  defineFunction(environment, exports, "call", addresses.call(), mailbox);
  defineFunction(environment, exports, "enter", addresses.enter(), mailbox);
  defineFunction(environment, exports, "resume", addresses.resume(), mailbox);
  defineFunction(environment, exports, "abandon", addresses.abandon(), mailbox);
  defineFunction(environment, exports, "reserve", addresses.reserve(), mailbox);
  defineFunction(environment, exports, "protect", addresses.protect(), mailbox);
  defineFunction(environment, exports, "release", addresses.release(), mailbox);
  defineFunction(environment, exports, "readBytes", addresses.readBytes(), mailbox);
  defineFunction(environment, exports, "writeBytes", addresses.writeBytes(), mailbox);
  defineFunction(environment, exports, "writeCode", addresses.writeCode(), mailbox);
  defineFunction(environment, exports, "view", addresses.view(), mailbox);
  defineFunction(environment, exports, "detach", addresses.detach(), mailbox);
  defineFunction(environment, exports, "weigh", addresses.weigh(), mailbox);
  defineJit(environment, exports);
  createWatch(mailbox);
  return exports;
}

/** These are C functions, which JavaScript calls by their addresses. */
function defineJit(environment: Environment, exports: Value): void {
  defineAddress(environment, exports, "openJit", addresses.openJit());
  defineAddress(environment, exports, "closeJit", addresses.closeJit());
  defineAddress(environment, exports, "addFunction", addresses.addFunction());
  defineAddress(environment, exports, "setBody", addresses.setBody());
  defineAddress(environment, exports, "failGuardAfter", addresses.failGuardAfter());
  defineAddress(environment, exports, "codeBytesOf", addresses.codeBytesOf());
  defineAddress(environment, exports, "addThunk", addresses.addThunk());
  defineAddress(environment, exports, "beginCode", addresses.beginCode());
  defineAddress(environment, exports, "stageCode", addresses.stageCode());
  defineAddress(environment, exports, "installCode", addresses.installCode());
  defineAddress(environment, exports, "invalidateCode", addresses.invalidateCode());
  defineAddress(environment, exports, "discardCode", addresses.discardCode());
  defineAddress(environment, exports, "callFunction", addresses.callFunction());
  defineAddress(environment, exports, "enterCode", addresses.enterCode());
  defineAddress(environment, exports, "takeStatus", addresses.takeStatus());
  defineAddress(environment, exports, "listPositions", addresses.listPositions());
  defineAddress(environment, exports, "listTrapPositions", addresses.listTrapPositions());
  defineAddress(environment, exports, "listRoots", addresses.listRoots());
  defineAddress(environment, exports, "mayStopJit", addresses.mayStopJit());
  defineAddress(environment, exports, "textLength", addresses.textLength());
}

function defineAddress(environment: Environment, exports: Value, name: string, address: Address): void {
  const result = stackAllocate(8);
  napi_create_double(environment, numberOf(address), result);
  define(environment, exports, name, load64(result));
}

/** The mailbox's page, a guard page, the stack proper, and what lies behind it. Gives 0 on failure. */
function mapAlignedStack(): Address {
  const room = mapPages(0, STACK_BYTES + THREAD_BYTES);
  if (room === 0) return 0;
  const stack = (room + STACK_BYTES - 1) & ~(STACK_BYTES - 1);
  if (stack > room) releasePages(room, stack - room);
  releasePages(stack + THREAD_BYTES, room + STACK_BYTES - stack);
  protectPages(stack + LARGEST_PAGE_BYTES, LARGEST_PAGE_BYTES, Protection.None);
  return stack;
}

function defineFunction(environment: Environment, exports: Value, name: string, code: Address, mailbox: Mailbox): void {
  const result = stackAllocate(8);
  napi_create_function(environment, 0, 0, code, addressOf(mailbox), result);
  define(environment, exports, name, load64(result));
}

function define(environment: Environment, exports: Value, name: string, value: Value): void {
  const key = stackAllocate(8);
  napi_create_string_utf8(environment, textOf(name), textLength(textOf(name)), key);
  napi_set_property(environment, exports, load64(key), value);
}
