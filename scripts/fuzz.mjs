// Builds the fuzzer and runs it on the arguments.

import { pathToFileURL } from "node:url";
import { buildFuzzer } from "./fuzzer.mjs";

await import(pathToFileURL(await buildFuzzer()).href);
