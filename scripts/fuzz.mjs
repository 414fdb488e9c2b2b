// Builds the fuzzer and runs it on the arguments, in a Node whose V8 can judge garbage-collected modules.

import { spawnSync } from "node:child_process";
import { installRecentNode } from "../bench/install.mjs";
import { buildFuzzer } from "./fuzzer.mjs";

const { status } = spawnSync(installRecentNode(), [await buildFuzzer(), ...process.argv.slice(2)], {
  stdio: "inherit",
});
process.exitCode = status ?? 1;
