// What `npm start` does: compiles the example, and runs it if this system can.

import { spawnSync } from "node:child_process";
import { fromRoot, ROOT } from "./files.mjs";

/** @type {Record<string, string>} */
const SYSTEM_NAMES = { darwin: "macOS" };

/** Ends this process too if the program fails. @param {string} program @param {string[]} args */
function execute(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: "inherit" });
  if (error) console.error(`start: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const { platform, arch } = process;
const isWindows = platform === "win32";
const target = isWindows ? "x86_64-windows" : arch === "arm64" ? "aarch64-linux" : "x86_64-linux";
const OUTPUT = isWindows ? "build/mandelbrot.exe" : "build/mandelbrot";
execute(process.execPath, ["dist/cli/gyre.js", "build", "examples/mandelbrot.wat", "-o", OUTPUT, "--target", target]);
if (isWindows || (platform === "linux" && (arch === "x64" || arch === "arm64"))) {
  execute(fromRoot(OUTPUT), []);
} else {
  const system = platform === "linux" ? `Linux on ${arch}` : (SYSTEM_NAMES[platform] ?? platform);
  console.log(`Built ${OUTPUT}, a static executable for ${target}.
It cannot run here: Gyre makes code for Linux on x64 and arm64 and for Windows, and this is ${system}.
Copy it to such a machine or container, or see the compiler at work here with: npm run playground`);
}
