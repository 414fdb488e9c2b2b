// Builds Gyre and the JavaScript engine of examples/js, and runs the engine on the arguments.

import { pathToFileURL } from "node:url";
import { buildEngine } from "./engine.mjs";
import { build } from "./package.mjs";

await build("release");
await import(pathToFileURL(`${await buildEngine()}/main.js`).href);
