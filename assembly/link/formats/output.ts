// Turns an image into the kind of file that the options ask for.

import { Options, OutputKind } from "../../model/options";
import { FileFormat } from "../../model/platform";
import { Image } from "../image";
import { OutputFile } from "../patchwork";
import { FileType } from "./elf/file";
import { writeLoadable } from "./elf/loadable";
import { writeObject } from "./elf/object";
import { writeListing } from "./listing";

export { JitObject } from "./elf/jit-object";

export function writeImage(image: Image, options: Options): OutputFile {
  switch (options.output) {
    case OutputKind.Executable:
      return writeExecutable(image);
    case OutputKind.SharedLibrary:
      return writeSharedLibrary(image);
    case OutputKind.Object:
      assertFormat(image);
      return writeObject(image);
    case OutputKind.Listing:
      return writeListing(image);
    default:
      return writeRaw(image);
  }
}

export function writeExecutable(image: Image): OutputFile {
  assertFormat(image);
  return writeLoadable(image, FileType.Executable);
}

export function writeSharedLibrary(image: Image): OutputFile {
  assertFormat(image);
  return writeLoadable(image, FileType.Shared);
}

/** A platform with another format needs its writers here. */
function assertFormat(image: Image): void {
  assert(image.layout.runtime.model.platform.fileFormat === FileFormat.Elf);
}

function writeRaw(image: Image): OutputFile {
  const file = image.newFile();
  file.append(image.layout.code);
  file.append(image.readOnlyParts());
  return file;
}
