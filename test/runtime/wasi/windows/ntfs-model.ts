// Wine has no links to show to a program, so tests that need some run on a model of NTFS: see ntfs-model.c.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildHelper } from "../../../support";

const SYSTEM = "ntdll.dll\0";
/** As long as the name that it replaces. */
const MODEL = "model.dll";
const SOURCES = ["ntfs-model.c", "ntfs-model.def"].map((name) => join(import.meta.dirname, name));

/** Makes an executable import from the model, which is put beside it, what it would from ntdll.dll. */
export function putOnNtfsModel(executable: string): void {
  const bytes = readFileSync(executable);
  if (!bytes.includes(SYSTEM)) throw new Error(`${executable} imports nothing from ntdll.dll`);
  bytes.write(MODEL, bytes.indexOf(SYSTEM));
  writeFileSync(executable, bytes);
  copyFileSync(buildHelper(SOURCES, "dll"), join(dirname(executable), MODEL));
}
