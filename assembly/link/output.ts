// Turns an image into the kind of file that the options ask for.

import { Options, OutputKind } from "../model/options";
import { FileType } from "./formats/elf/file";
import { writeLoadable } from "./formats/elf/loadable";
import { writeObject } from "./formats/elf/object";
import { Image } from "./image";
import { writeListing } from "./listing";
import { OutputFile } from "./patchwork";

export function writeImage(image: Image, options: Options): OutputFile {
  switch (options.output) {
    case OutputKind.Executable:
      return writeLoadable(image, FileType.Executable);
    case OutputKind.SharedLibrary:
      return writeLoadable(image, FileType.Shared);
    case OutputKind.Object:
      return writeObject(image);
    case OutputKind.Listing:
      return writeListing(image);
    default:
      return writeRaw(image);
  }
}

function writeRaw(image: Image): OutputFile {
  const file = image.newFile();
  file.append(image.layout.code);
  file.append(image.readOnlyParts());
  return file;
}
