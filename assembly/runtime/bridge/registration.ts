// What Node and Deno call once in each thread that loads the bridge.

import { Address, isProcessorSupported, load64, stackAllocate } from "../intrinsics";
import { LARGEST_PAGE_BYTES, mapPages, PROT_NONE, PROT_READ_WRITE, protectPages, unmapPages } from "../linux";
import { textLength, textOf } from "../text";
import * as addresses from "./addresses";
import { Slot, STACK_BYTES, THREAD_BYTES, writeNumber } from "./mailbox";
import { Environment, napi_create_function, napi_create_string_utf8, napi_set_property, Value } from "./napi";
import { externalBuffer } from "./pages";
import { createWatch } from "./watch";

/** Leaves `exports` empty on an old processor, or if there is no room for the stack. */
export function napi_register_module_v1(environment: Environment, exports: Value): Value {
  const mailbox = isProcessorSupported() ? mapStack() : 0;
  if (mailbox === 0) return exports;
  writeNumber(mailbox, Slot.StackAddress, mailbox);
  writeNumber(mailbox, Slot.CallbackAddress, addresses.suspend());
  define(environment, exports, "stack", externalBuffer(environment, mailbox, THREAD_BYTES, addresses.endThread(), 0));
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
  createWatch(mailbox);
  return exports;
}

/** The mailbox's page, a guard page, the stack proper, and what lies behind it. Gives 0 on failure. */
function mapStack(): Address {
  const room = mapPages(0, STACK_BYTES + THREAD_BYTES, PROT_READ_WRITE);
  if (room === 0) return 0;
  const stack = (room + STACK_BYTES - 1) & ~(STACK_BYTES - 1);
  if (stack > room) unmapPages(room, stack - room);
  unmapPages(stack + THREAD_BYTES, room + STACK_BYTES - stack);
  protectPages(stack + LARGEST_PAGE_BYTES, LARGEST_PAGE_BYTES, PROT_NONE);
  return stack;
}

function defineFunction(environment: Environment, exports: Value, name: string, code: Address, mailbox: Address): void {
  const result = stackAllocate(8);
  napi_create_function(environment, 0, 0, code, mailbox, result);
  define(environment, exports, name, load64(result));
}

function define(environment: Environment, exports: Value, name: string, value: Value): void {
  const key = stackAllocate(8);
  napi_create_string_utf8(environment, textOf(name), textLength(textOf(name)), key);
  napi_set_property(environment, exports, load64(key), value);
}
