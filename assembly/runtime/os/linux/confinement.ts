// Has the kernel confine the process for good. Each step takes what is on offer: an old kernel, a container or an
// emulator may refuse any of them. See landlock(7) and seccomp(2).

import { Flag, List } from "../../../model/abi/record";
import { FilterInstruction } from "../../../model/abi/wall";
import { Address } from "../../intrinsics";
import { addressOf, onStack } from "../../support/records";
import { Handle } from "../types";
import { closeFile } from "./files";
import { systemCall } from "./system-calls";

const PR_SET_NO_NEW_PRIVS: u64 = 38;
const SECCOMP_SET_MODE_FILTER: u64 = 1;
/** Without it, kernels before 5.16 slow a filtered process down with their mitigations of speculation. */
const SECCOMP_FILTER_FLAG_SPEC_ALLOW: u64 = 4;
const EINVAL: i64 = 22;

const LANDLOCK_CREATE_RULESET_VERSION: u64 = 1;
const RULE_PATH_BENEATH: u64 = 1;
const RULE_NET_PORT: u64 = 2;
const ACCESS_EXECUTE: u64 = 1;
const ACCESS_READ_FILE_AND_DIRECTORY: u64 = 0xc;
/** All that version 1 knows. Version 2 adds the next bit, for moving between directories, and version 3 one for truncating. */
const ACCESS_BITS_OF_FIRST_VERSION: i64 = 13;
const ACCESS_BIND_AND_CONNECT_TCP: u64 = 3;
const FIRST_VERSION_WITH_PORTS: i64 = 4;

/** It starts with a `landlock_ruleset_attr`: what is forbidden unless a rule allows it. */
@unmanaged
export class Rules {
  fileAccess!: u64;
  portAccess!: u64;
  handle!: Handle;
  /** A rule was refused, so the rest would forbid something that was granted. */
  isIncomplete!: Flag;
}

const RULESET_BYTES: u64 = 16;

/** `landlock_path_beneath_attr`, and `landlock_net_port_attr`. */
@unmanaged
class Rule {
  access!: u64;
  handleOrPort!: u64;
}

/** `sock_fprog` */
@unmanaged
class FilterProgram {
  length!: u64;
  instructions!: Address;
}

/** The other steps need this one, unless the process is root's. */
export function renouncePrivileges(): void {
  systemCall(157, 167, PR_SET_NO_NEW_PRIVS, 1);
}

/** Returns false if there can be no rules. `movesFiles`: the process may rename or link from one directory into another. */
export function beginRules(rules: Rules, movesFiles: bool, limitsPorts: bool): bool {
  const version = systemCall(444, 444, 0, 0, LANDLOCK_CREATE_RULESET_VERSION);
  // Version 1 forbids such a move whatever the rules say.
  if (version <= 0 || (version === 1 && movesFiles)) return false;
  rules.fileAccess = ((1 as u64) << ((ACCESS_BITS_OF_FIRST_VERSION + min<i64>(version, 3) - 1) as u64)) - 1;
  rules.portAccess = limitsPorts && version >= FIRST_VERSION_WITH_PORTS ? ACCESS_BIND_AND_CONNECT_TCP : 0;
  rules.handle = systemCall(444, 444, addressOf(rules), RULESET_BYTES) as Handle;
  rules.isIncomplete = false;
  return rules.handle >= 0;
}

/** A writable one gets the rights to make devices and pipes too, since to rename one takes those. */
export function allowDirectory(rules: Rules, directory: Handle, isReadOnly: bool): void {
  const access = isReadOnly ? ACCESS_READ_FILE_AND_DIRECTORY : rules.fileAccess & ~ACCESS_EXECUTE;
  addRule(rules, RULE_PATH_BENEATH, access, directory);
}

/** Of TCP, at either end. */
export function allowPort(rules: Rules, port: u32): void {
  if (rules.portAccess !== 0) addRule(rules, RULE_NET_PORT, rules.portAccess, port);
}

function addRule(rules: Rules, type: u64, access: u64, handleOrPort: u64): void {
  const rule = onStack<Rule>();
  rule.access = access;
  rule.handleOrPort = handleOrPort;
  if (systemCall(445, 445, rules.handle, type, addressOf(rule)) < 0) rules.isIncomplete = true;
}

export function enforceRules(rules: Rules): void {
  if (!rules.isIncomplete) systemCall(446, 446, rules.handle);
  closeFile(rules.handle);
}

export function installFilter(filter: List<FilterInstruction>): void {
  const program = onStack<FilterProgram>();
  program.length = filter.length;
  program.instructions = filter.start;
  const outcome = systemCall(317, 277, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, addressOf(program));
  // A kernel that does not know the flag does not have those mitigations either.
  if (outcome === -EINVAL) systemCall(317, 277, SECCOMP_SET_MODE_FILTER, 0, addressOf(program));
}
