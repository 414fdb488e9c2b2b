// The process's arguments and variables, as lists of texts in UTF-8. Half a surrogate pair becomes U+FFFD.

import { Ref, Words } from "../../../../model/abi/record";
import { Address, load8, load16, load32, store8 } from "../../../intrinsics";
import { recordAt, sizeOf } from "../../../support/records";
import { EQUALS_SIGN, SLASH, textLength } from "../../../support/text";
import { BACKSLASH, HEAP_ZERO_MEMORY } from "../constants";
import {
  ExitProcess,
  FreeEnvironmentStringsW,
  GetCommandLineW,
  GetEnvironmentStringsW,
  GetProcessHeap,
  HeapAlloc,
} from "../dlls/kernel32";
import { MOST_BYTES_PER_UNIT, narrowOrZero } from "../wide-text";
import { splitCommandLine } from "./command-line";

/** How the system itself ends a process that it has no memory to start. */
const STATUS_NO_MEMORY: u32 = 0xc000_0017;

/** `.exe` as a word, and what turns its letters to lower case. */
const EXE_EXTENSION: u32 = 0x6578_652e;
const LOWER_CASE_BITS: u32 = 0x2020_2000;

/** A 0 ends each list. */
@unmanaged
export class Launch {
  argumentList!: Ref<Words>;
  variableList!: Ref<Words>;
}

export function argumentsOf(launch: Launch): Words {
  return launch.argumentList;
}

export function variablesOf(launch: Launch): Words {
  return launch.variableList;
}

/** For the entry point, once. What it gives lasts as long as the process. */
export function readLaunch(): Launch {
  const launch = recordAt<Launch>(allocateZeros(sizeOf<Launch>()));
  launch.argumentList = readArguments();
  launch.variableList = readVariables();
  return launch;
}

function readArguments(): Words {
  const line = GetCommandLineW();
  const units = unitsWithNul(line);
  // Each takes at least one unit and a blank, but for an empty first one.
  const list = allocateList(units / 2 + 1);
  splitCommandLine(toUtf8(line, units), list);
  respellProgramName(list[0]);
  return list;
}

/** A guest that looks for its own name knows only `/`, and no `.exe`. Cygwin does the same for its programs. */
function respellProgramName(name: Address): void {
  const end = name + textLength(name);
  for (let at = name; at < end; at++) if (load8(at) === BACKSLASH) store8(at, SLASH);
  if (end - name > 4 && (load32(end - 4) | LOWER_CASE_BITS) === EXE_EXTENSION) store8(end - 4, 0);
}

function readVariables(): Words {
  const block = GetEnvironmentStringsW();
  if (block === 0) ExitProcess(STATUS_NO_MEMORY);
  let units: u32 = 0;
  let count: u32 = 0;
  for (; load16(block + 2 * units) !== 0; count++) units += unitsWithNul(block + 2 * units);
  const list = allocateList(count);
  let listed: u64 = 0;
  for (let text = toUtf8(block, units + 1); load8(text) !== 0; text += textLength(text) + 1) {
    // Entries such as `=C:=C:\x` are no variables: they hold each drive's working directory.
    if (load8(text) !== EQUALS_SIGN) list[listed++] = text;
  }
  FreeEnvironmentStringsW(block);
  return list;
}

function unitsWithNul(wide: Address): u32 {
  let units: u32 = 0;
  while (load16(wide + 2 * units) !== 0) units++;
  return units + 1;
}

function toUtf8(wide: Address, units: u32): Address {
  const room = units * MOST_BYTES_PER_UNIT;
  const text = allocateZeros(room);
  narrowOrZero(wide, units, text, room);
  return text;
}

function allocateList(most: u32): Words {
  return recordAt<Words>(allocateZeros(8 * (most + 1)));
}

function allocateZeros(bytes: u32): Address {
  const start = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, bytes);
  if (start === 0) ExitProcess(STATUS_NO_MEMORY);
  return start;
}
