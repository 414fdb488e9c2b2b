// What only an executable's second wall asks of an operating system. It is apart from index.ts since only Linux has it.

export {
  allowDirectory,
  allowPort,
  beginRules,
  enforceRules,
  installFilter,
  Rules,
  renouncePrivileges,
} from "./linux/confinement";
