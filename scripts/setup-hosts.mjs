// Installs what the host tests run the examples in: test/hosts/package.json, and wasmtime's Python package.

import { spawnSync } from "node:child_process";
import { cached } from "./cache.mjs";
import { fromRoot, readIfPresent } from "./files.mjs";

const HOSTS = "test/hosts";

/** @param {string} program @param {string[]} args @returns {boolean} Whether it succeeded. */
function execute(program, args) {
  return spawnSync(program, args, { cwd: fromRoot(HOSTS), stdio: "inherit" }).status === 0;
}

await cached("host tools", "", async (read) => {
  if (!execute("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"])) process.exit(1);
  read(`${HOSTS}/package-lock.json`);
  read(`${HOSTS}/node_modules/.package-lock.json`);
  return {};
});

// Without Python, the tests that need it say so.
const environment = fromRoot("build/python");
if (readIfPresent(`${environment}/bin/pip`) || execute("python3", ["-m", "venv", environment])) {
  execute(`${environment}/bin/pip`, ["install", "--quiet", "--disable-pip-version-check", "-r", "requirements.txt"]);
}
