// The second wall: before its guest starts, an executable has the system hold it to its grants. The runtime's own checks
// come first, so only a fault in Gyre ever meets it.

import { InstanceHeader } from "../model/abi/instance-header";
import {
  allowDirectory,
  allowPort,
  beginRules,
  enforceRules,
  installFilter,
  Rules,
  renouncePrivileges,
} from "./os/wall";
import { thisProgram } from "./program";
import { onStack } from "./support/records";
import { FIRST_GRANT } from "./wasi/descriptors";
import { isEmbedded } from "./wasi/embedded";
import { Wasi } from "./wasi/state";

/** Reached only through the program's descriptor, so that the filter does not admit the calls that set it up. */
export function raiseWall(instance: InstanceHeader): void {
  renouncePrivileges();
  const rules = onStack<Rules>();
  const wasi = instance.wasiState;
  if (wasi === null ? beginRules(rules, false, true) : allowGrants(rules, wasi)) enforceRules(rules);
  installFilter(thisProgram().wall.target.filter);
}

/** Returns false if the system takes no rules. They name the directories that are open, which no one can swap meanwhile. */
function allowGrants(rules: Rules, wasi: Wasi): bool {
  const grants = thisProgram().grants.target;
  let movesFiles = false;
  let limitsPorts = true;
  for (const directory of grants.directories) if (!directory.isReadOnly) movesFiles = true;
  for (const network of grants.networks) if (network.port === 0) limitsPorts = false;
  if (!beginRules(rules, movesFiles, limitsPorts)) return false;
  for (let number = FIRST_GRANT; number <= wasi.highestNumber; number++) {
    const directory = wasi.descriptors[number];
    if (!isEmbedded(directory.handle)) allowDirectory(rules, directory.handle, directory.isReadOnly);
  }
  for (const network of grants.networks) allowPort(rules, network.port);
  return true;
}
