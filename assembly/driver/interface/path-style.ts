// Tells how a guest spells its paths, and refuses the directories that it would mistake for each other.

import { DataSegment, ExternalKind, Import, Module, NO_INDEX } from "../../frontend/wasm/module/module";
import { quote } from "../../frontend/wasm/module/wording";
import { PathStyle } from "../../model/abi/grants";
import { Directory } from "../../model/options";
import { FailureKind, fail } from "../../support/failure";
import { isFromWasi } from "./wasi-imports";

/** The function that a module exports to declare `PathStyle.Exact`. It is never called. */
const EXACT_PATHS_EXPORT: string = "distinguishes_absolute_paths";
/** Every Go program that reads the names has both in its data. Unlike a custom section, that survives stripping. */
const GO_MARKS: string[] = ["fd_prestat_dir_name: ", "runtime.goexit"];

export function pathStyleOf(module: Module): PathStyle {
  if (!module.imports.some((entry: Import): bool => entry.name === "fd_prestat_dir_name" && isFromWasi(entry))) {
    return PathStyle.Direct;
  }
  if (module.findExport(EXACT_PATHS_EXPORT, ExternalKind.Function) !== NO_INDEX) return PathStyle.Exact;
  return hasText(module, GO_MARKS[0]) && hasText(module, GO_MARKS[1]) ? PathStyle.Absolute : PathStyle.Blurred;
}

function hasText(module: Module, text: string): bool {
  const bytes = String.UTF8.encode(text);
  for (let i = 0; i < module.dataSegments.length; i++) if (contains(module.dataSegments[i], bytes)) return true;
  return false;
}

/** Steps by the text's length wherever the byte at its end is not among its own. */
function contains(segment: DataSegment, text: ArrayBuffer): bool {
  const start = changetype<usize>(text);
  const length = text.byteLength;
  if (segment.size < length) return false;
  let bytes: u64 = 0;
  for (let i = 0; i < length; i++) bytes |= (1 as u64) << load<u8>(start + i);
  for (let at = 0; at <= segment.size - length; ) {
    const mayBeInText = ((bytes >> load<u8>(segment.start + at + length - 1)) & 1) !== 0;
    if (mayBeInText && memory.compare(segment.start + at, start, length) === 0) return true;
    at += mayBeInText ? 1 : length;
  }
  return false;
}

/** Fails if the guest could not tell a relative name from an absolute one. */
export function checkDirectoryNames(style: PathStyle, directories: Directory[]): void {
  if (style !== PathStyle.Blurred) return;
  const relativeNames = new Map<string, string>();
  for (let i = 0; i < directories.length; i++) {
    const name = directories[i].guestPath;
    if (!name.startsWith("/")) relativeNames.set(blurred(name), name);
  }
  for (let i = 0; i < directories.length; i++) {
    const name = directories[i].guestPath;
    if (!name.startsWith("/") || !relativeNames.has(blurred(name))) continue;
    const isEmbedded = directories[i].hostPath === "";
    const flag = isEmbedded ? "--embed-dir" : directories[i].isReadOnly ? "--read-only-dir" : "--dir";
    const example = isEmbedded ? "data::/data" : `${directories[i].hostPath}::/host`;
    fail(
      FailureKind.Unlinkable,
      `the guest's C library spells /x and x alike, so it would mistake the directories ` +
        `${quote(relativeNames.get(blurred(name)))} and ${quote(name)} for each other; grant only one, or give the ` +
        `second another name, as in ${flag} ${quote(example)}`,
    );
    return;
  }
}

function blurred(name: string): string {
  return name
    .split("/")
    .filter((part: string): bool => part !== "" && part !== ".")
    .join("/");
}
