// Turns an image into the kind of file that the options ask for.

import { Options } from "../options";
import { ElfExecutable } from "./elf";
import { Image } from "./image";
import { OutputFile } from "./patchwork";

export function writeImage(image: Image, _options: Options): OutputFile {
  const placements = image.layout.placements;
  const elf = new ElfExecutable(image.layout.code, image.names.bytes, image.constants, placements.length);
  for (let i = 0; i < placements.length; i++) {
    elf.addFunction(image.names.offsets[i], placements[i].address, placements[i].fragment.codeSize);
  }
  const file = elf.finish(image.layout.runtime.target.elfMachine, image.entry);
  file.retain(image);
  return file;
}
