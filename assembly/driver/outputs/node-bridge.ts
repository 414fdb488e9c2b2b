// Links `runtime/bridge/` into an add-on for Node and Deno: a shared library that imports Node-API from its process.

import { BRIDGE_MODULE } from "../../../build/generated/bridge-module";
import { foreignNames } from "../../frontend/wasm/instance/bridge-imports";
import { CodeLayout } from "../../link/code-layout";
import { beginProgram } from "../../link/descriptors/program-descriptor";
import { RecordWriter } from "../../link/descriptors/record-writer";
import { writeAddOn } from "../../link/formats/output";
import { CODE_ADDRESS, Image, PART_ALIGNMENT, readOnlyAddress } from "../../link/image";
import { Names } from "../../link/names";
import { OutputFile, Patchwork } from "../../link/patchwork";
import { PROGRAM_DESCRIPTOR_BYTES } from "../../model/abi/program";
import { CodeModel } from "../../model/code-model";
import { checkHasRawCode, Platform } from "../../model/platform";
import { hasFailed } from "../../support/failure";
import { decodePrivileged, RuntimeLibrary } from "../runtime-library";

const ENTRY = "napi_register_module_v1";

/** Null on failure. */
export function linkNodeBridge(platform: Platform): OutputFile | null {
  checkHasRawCode(platform, "the add-on for Node");
  if (hasFailed()) return null;
  const module = decodePrivileged(BRIDGE_MODULE);
  const bridge = RuntimeLibrary.of(CodeModel.runtime(platform, false), module, module);
  const layout = new CodeLayout(bridge, CODE_ADDRESS, bridge.exportedFunction(ENTRY));
  const entry = layout.placeRuntimeFunction(layout.startFunction);
  layout.placeReachable();
  if (hasFailed()) return null;

  const names = new Names(layout, false);
  names.bytes.align(PART_ALIGNMENT);
  const records = new RecordWriter(readOnlyAddress(layout) + (names.bytes.size as u32));
  const data = records.addressOf(beginProgram(records, bridge.module)) + PROGRAM_DESCRIPTOR_BYTES;
  records.bytes.align(PART_ALIGNMENT);
  const image = new Image(layout, names, Patchwork.of(records.bytes), records);
  image.publish(ENTRY, entry, layout.placements[0].fragment.codeSize);
  image.debuggerHook = layout.placeRuntimeFunction(bridge.exportedFunction("notifyDebugger"));
  image.importedNames = foreignNames(bridge.module);

  // The file only borrows the code, which can therefore wait for the address of the slots.
  const file = writeAddOn(image);
  layout.importSlotsAddress = image.importSlotsAddress;
  layout.relocate(data);
  return file;
}
