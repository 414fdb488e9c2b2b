// The hosts file: on each line an address and its names, up to a `#`.

import { Address, load8, load32, load64, stackAllocate, store16 } from "../../../intrinsics";
import { onStack } from "../../../support/records";
import { lowerCase, textLength, textOf } from "../../../support/text";
import { addAddress, parseAddress } from "../../endpoints";
import { AddressList, Endpoint } from "../../types";
import { OPEN_EXISTING, SHARE_ALL, SPACE } from "../constants";
import { CloseHandle, CreateFileW, GetFileSizeEx, GetSystemDirectoryW, ReadFile } from "../dlls/kernel32";
import { mapPages, releasePages } from "../pages";
import { NameSources } from "./name-sources";

const MAX_PATH: u32 = 260;
const GENERIC_READ: u32 = 0x8000_0000;
const INVALID_HANDLE_VALUE: u64 = u64.MAX_VALUE;
/** UTF-8's three bytes, which Notepad may put first. */
const BYTE_ORDER_MARK: u32 = 0xbf_bbef;
const NEWLINE: u32 = 0x0a;
const HASH_SIGN: u32 = 0x23;

/** Adds the addresses that the file gives a name, which is in lower case. A file that cannot be read is taken as empty. */
export function findInHosts(_sources: NameSources, name: Address, found: AddressList): void {
  const file = openHosts();
  if (file === INVALID_HANDLE_VALUE) return;
  const word = stackAllocate(8);
  const size = GetFileSizeEx(file, word) === 0 ? 0 : (min<u64>(load64(word), i32.MAX_VALUE) as u32);
  // Zeros follow the text.
  const room = (size as u64) + 4;
  const text = mapPages(0, room);
  if (text !== 0 && ReadFile(file, text, size, word, 0) !== 0) {
    const start = (load32(text) & 0xff_ffff) === BYTE_ORDER_MARK ? text + 3 : text;
    for (let line = start; line < text + load32(word); ) line = searchLine(line, name, found);
  }
  if (text !== 0) releasePages(text, room);
  CloseHandle(file);
}

function openHosts(): u64 {
  const path = stackAllocate(2 * MAX_PATH);
  const rest = textOf("\\drivers\\etc\\hosts");
  const restUnits = (textLength(rest) as u32) + 1;
  const units = GetSystemDirectoryW(path, MAX_PATH);
  if (units === 0 || units + restUnits > MAX_PATH) return INVALID_HANDLE_VALUE;
  for (let i: u32 = 0; i < restUnits; i++) store16(path + 2 * (units + i), load8(rest + i));
  return CreateFileW(path, GENERIC_READ, SHARE_ALL, 0, OPEN_EXISTING, 0, 0);
}

/** Gives where the next line starts. */
function searchLine(line: Address, name: Address, found: AddressList): Address {
  const address = onStack<Endpoint>();
  let word = skipBlanks(line);
  const hasAddress = parseAddress(address, word, wordLength(word));
  while (hasAddress && wordLength(word) !== 0) {
    word = skipBlanks(word + wordLength(word));
    if (isName(word, name)) addAddress(found, address);
  }
  while (!endsLine(load8(word))) word++;
  return word + 1;
}

function endsLine(byte: u32): bool {
  return byte === NEWLINE || byte === 0;
}

function skipBlanks(text: Address): Address {
  let at = text;
  while (load8(at) <= SPACE && !endsLine(load8(at))) at++;
  return at;
}

/** 0 at a comment and at the line's end. */
function wordLength(word: Address): u64 {
  let length: u64 = 0;
  while (load8(word + length) > SPACE && load8(word + length) !== HASH_SIGN) length++;
  return length;
}

function isName(word: Address, name: Address): bool {
  const length = wordLength(word);
  for (let i: u64 = 0; i < length; i++) if (lowerCase(load8(word + i)) !== load8(name + i)) return false;
  return load8(name + length) === 0;
}
