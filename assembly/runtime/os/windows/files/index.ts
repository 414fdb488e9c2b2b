// Files, directories and streams on Windows.

export {
  advise,
  allocateSpace,
  isTerminal,
  readableBytes,
  seek,
  setMode,
  synchronize,
  synchronizeData,
  truncate,
} from "./files";
export {
  currentDirectory,
  describeTooManyFiles,
  isSameFile,
  openHostDirectory,
  readEntryStatus,
  WORKING_DIRECTORY,
} from "./host-paths";
export { createSymbolicLinkAt, LINKS_TELL_DIRECTORIES, readLinkAt } from "./links";
export { beginListing, Listing, readNextEntry } from "./listing";
export { appendToLog, openLog, readLog } from "./log";
export { createDirectoryAt, openBeneath, openEntry } from "./open";
export { removeAt } from "./removal";
export { createLinkAt, renameAt } from "./renaming";
export { closeFile } from "./scans";
export { readStatus, setTimes } from "./status";
export {
  describeNoNullStream,
  inheritedMode,
  nullifyStream,
  readFully,
  streamHandle,
  writeBytes,
} from "./streams";
export {
  HANDLES_KEEP_MODE,
  ignoreBrokenPipes,
  OFFSETS_DISTURB_POSITION,
  readVectors,
  readVectorsAt,
  writeVectors,
  writeVectorsAt,
} from "./transfer";
