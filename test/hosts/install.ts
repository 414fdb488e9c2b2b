// Installs the package from its tarball into a project outside the checkout, once, for all the hosts to use.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../scripts/files.mjs";

export default function setup({ provide }) {
  const project = mkdtempSync(join(tmpdir(), "gyre-project-"));
  execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", project], { cwd: ROOT });
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`], { cwd: project });
  provide("project", project);
  return () => rmSync(project, { recursive: true, force: true });
}
