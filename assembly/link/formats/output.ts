// Turns an image into the kind of file that the options ask for.

import { Options, OutputKind } from "../../model/options";
import { Image } from "../image";
import { OutputFile } from "../patchwork";
import { FileType } from "./elf/file";
import { writeLoadable } from "./elf/loadable";
import { writeObject } from "./elf/object";
import { writeListing } from "./listing";

export function writeImage(image: Image, options: Options): OutputFile {
  switch (options.output) {
    case OutputKind.Executable:
      return writeExecutable(image);
    case OutputKind.SharedLibrary:
      return writeSharedLibrary(image);
    case OutputKind.Object:
      return writeObject(image);
    case OutputKind.Listing:
      return writeListing(image);
    default:
      return writeRaw(image);
  }
}

export function writeExecutable(image: Image): OutputFile {
  return writeLoadable(image, FileType.Executable);
}

export function writeSharedLibrary(image: Image): OutputFile {
  return writeLoadable(image, FileType.Shared);
}

function writeRaw(image: Image): OutputFile {
  const file = image.newFile();
  file.append(image.layout.code);
  file.append(image.readOnlyParts());
  return file;
}
