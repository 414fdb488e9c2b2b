// The `hosts` interface.

import { linkNodeBridge } from "../../driver/outputs/node-bridge";
import { Options } from "../../model/options";
import { targetNames } from "../target-names";

/** @witImplements targets */
export function targets(): string[] {
  return targetNames();
}

/** @witImplements node-bridge */
export function nodeBridge(options: Options): ArrayBuffer {
  const file = linkNodeBridge(options.platform);
  return file ? file.read(file.size) : new ArrayBuffer(0);
}

/** @witImplements add-jit-layer */
export function addJitLayer(options: Options): void {
  options.addsJitLayer = true;
}
