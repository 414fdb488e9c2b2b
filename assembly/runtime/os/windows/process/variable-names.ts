// The system ignores case in the names of variables, and a guest does not.

import { VariableGrant } from "../../../../model/abi/grants";
import { List, Text, Words } from "../../../../model/abi/record";
import { Address, copyForward, load8, stackAllocate, store16 } from "../../../intrinsics";
import { EQUALS_SIGN } from "../../../support/text";
import { characterBytes, codePointAt } from "../../../support/utf8";
import { CSTR_EQUAL } from "../constants";
import { CompareStringOrdinal } from "../dlls/kernel32";

const LARGEST_UNIT: u32 = 0xffff;

/** Gives each of the host's variables that a grant names the grant's own spelling, so that `Path` becomes `PATH`. */
export function respellVariables(variables: Words, grants: List<VariableGrant>): void {
  for (const grant of grants) {
    for (let i: u64 = 0; variables[i] !== 0; i++) {
      if (hasName(variables[i], grant.name)) copyForward(variables[i], grant.name.start, grant.name.length);
    }
  }
}

function hasName(assignment: Address, name: Text): bool {
  for (let at: u32 = 0; at < name.length; ) {
    const bytes = characterBytes(name.start + at);
    if (bytes === 0 || bytes !== characterBytes(assignment + at)) return false;
    if (!isSameLetter(codePointAt(name.start + at), codePointAt(assignment + at))) return false;
    at += bytes;
  }
  return load8(assignment + name.length) === EQUALS_SIGN;
}

/** By the system's own table, which gives a case only to single units of UTF-16. */
function isSameLetter(one: u32, other: u32): bool {
  if (one === other || max(one, other) > LARGEST_UNIT) return one === other;
  const units = stackAllocate(4);
  store16(units, one);
  store16(units + 2, other);
  return CompareStringOrdinal(units, 1, units + 2, 1, 1) === CSTR_EQUAL;
}
