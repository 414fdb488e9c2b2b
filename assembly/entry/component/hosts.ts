// The entry points of the `hosts` interface.

import { linkNodeBridge } from "../../link/node-bridge";
import { OptionsBuilder } from "../requests/options-builder";
import { Returned, returnList } from "./results";

/** @witExport hosts#node-bridge */
export function nodeBridge(options: OptionsBuilder): Returned {
  const file = linkNodeBridge(options.use().architecture);
  return returnList<u8>(file ? file.read(file.size) : new ArrayBuffer(0));
}
