// Components from the component model's tests, valid or not.

import { readFileSync } from "node:fs";
import { Choices, componentScripts } from "#samples";
import { library } from "../../host/node/library.js";
import { binaryOf } from "../../host/wast/component-play.js";
import { ComponentScript, type ComponentSource } from "../../host/wast/component-script.js";
import { readScript } from "../../host/wast/script.js";

let sources: ComponentSource[] | undefined;

/** Those in the text format, which are well formed. The valid ones count three times, since damage reaches further there. */
function sourcesIn(path: string): ComponentSource[] {
  const text = readFileSync(path, "utf8");
  const script = new ComponentScript(text);
  readScript(text, script);
  const valid = new Set(
    [...script.checks.filter(({ refusal }) => refusal === undefined), ...script.runs].map(({ source }) => source),
  );
  return [
    ...valid,
    ...valid,
    ...valid,
    ...script.checks.flatMap(({ source }) => (valid.has(source) ? [] : [source])),
  ].filter(({ format }) => format === "text");
}

export function officialComponent(seed: number): Promise<Uint8Array> {
  sources ??= componentScripts().flatMap(sourcesIn);
  return binaryOf(new Choices(seed).pick(sources), library);
}
