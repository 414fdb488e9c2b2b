// Loaded ahead of Gyre's command line: writes the process's usage to descriptor 3 as it ends.

import { writeSync } from "node:fs";
import { usage } from "./usage.mjs";

process.on("exit", () => writeSync(3, JSON.stringify(usage())));
