// Turns an image into the kind of file that the options ask for.

import { Options, OutputKind } from "../../model/options";
import { FileFormat } from "../../model/platform";
import { Image } from "../image";
import { OutputFile } from "../patchwork";
import { FileType } from "./elf/file";
import { writeLoadable as writeElfLoadable } from "./elf/loadable";
import { writeObject as writeElfObject } from "./elf/object";
import { prefixOf } from "./header/identifiers";
import { writeListing } from "./listing";
import { writeImportLibrary } from "./pe/import-library";
import { writeLoadable as writePeLoadable } from "./pe/loadable";
import { writeObject as writeCoffObject } from "./pe/object";

export { JitObject } from "./elf/jit-object";

/** Null on failure. */
export function writeImage(image: Image, options: Options): OutputFile | null {
  switch (options.output) {
    case OutputKind.Executable:
      return writeExecutable(image);
    case OutputKind.SharedLibrary:
      return isPe(image) ? writePeLoadable(image, dllNameOf(options)) : writeAddOn(image);
    case OutputKind.Object:
      return isPe(image) ? writeCoffObject(image) : writeElfObject(image);
    case OutputKind.Listing:
      return writeListing(image);
    default:
      return writeRaw(image);
  }
}

/** Null on failure. */
export function writeExecutable(image: Image): OutputFile | null {
  return isPe(image) ? writePeLoadable(image, null) : writeElfLoadable(image, FileType.Executable);
}

/** A shared library that may import from the process that loads it, which only ELF allows. */
export function writeAddOn(image: Image): OutputFile {
  return writeElfLoadable(image, FileType.Shared);
}

/** Null unless the output is a DLL. */
export function importLibraryOf(image: Image, options: Options): OutputFile | null {
  const isDll = isPe(image) && options.output === OutputKind.SharedLibrary;
  return isDll ? writeImportLibrary(dllNameOf(options), image.publicSymbols) : null;
}

function dllNameOf(options: Options): string {
  const name = options.dllName;
  return name !== null ? name : `${prefixOf(options)}.dll`;
}

function isPe(image: Image): bool {
  return image.layout.runtime.model.platform.fileFormat === FileFormat.Pe;
}

function writeRaw(image: Image): OutputFile {
  const file = image.newFile();
  file.append(image.layout.code);
  file.append(image.readOnlyParts());
  return file;
}
