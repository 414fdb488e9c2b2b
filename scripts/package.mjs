// Puts the build's steps together into a package: the component, the WASI command and the hosts.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { compileAssemblyScript } from "./assemblyscript.mjs";
import { digestOfFiles } from "./cache.mjs";
import { COMMAND_FLAGS, COMMAND_SOURCE, splitOffCommand } from "./command.mjs";
import { bundleCommandLine } from "./command-line.mjs";
import { buildComponent } from "./component.mjs";
import { BuildError } from "./errors.mjs";
import { fromRoot, readIfPresent, writeTree } from "./files.mjs";
import { generateSources } from "./generated.mjs";
import { buildHost } from "./host.mjs";
import { buildHostSupport } from "./host-support.mjs";
import { generateRuntimeModule } from "./runtime.mjs";
import { textParser } from "./text-parser.mjs";
import { buildViewer } from "./web.mjs";

/** @import { Files } from "./files.mjs" */

const ABORT_HANDLER = [
  "assembly/entry/component/abort.ts",
  "--use",
  "abort=assembly/entry/component/abort/recordAbort",
];
const NOTING_EXHAUSTION = [
  "assembly/entry/component/exhaustion.ts",
  "--use",
  "outOfMemory=assembly/entry/component/exhaustion/noteOutOfMemory",
];

/** @type {Record<string, { directory: string, flags: string[] }>} */
export const PROFILES = {
  release: { directory: "dist", flags: ["--target", "release", ...COMMAND_FLAGS] },
  profile: { directory: "build/profile", flags: ["--debug", "--target", "release", ...COMMAND_FLAGS] },
  debug: { directory: "build/debug", flags: ["--target", "debug", ...NOTING_EXHAUSTION, ...ABORT_HANDLER] },
};

/**
 * Writes a package, and removes what only the previous one in that directory had.
 * @param {string} directory @param {Files} files
 */
function install(directory, files) {
  /** @type {{ outputs?: string[] }} */
  const previous = JSON.parse(readIfPresent(join(directory, "package.json"))?.toString() ?? '{ "outputs": [] }');
  if (!previous.outputs) throw new BuildError(`${directory} holds another package; choose an empty directory`);
  const manifest = { type: "module", outputs: Object.keys(files) };
  writeTree(directory, { ...files, "package.json": Buffer.from(JSON.stringify(manifest)) });
  for (const path of previous.outputs.filter((path) => !(path in files)))
    rmSync(join(directory, path), { force: true });
}

/** @param {string} profile @param {string} [directory] @returns {Promise<string>} Where the package is. */
export async function build(profile, directory = fromRoot(PROFILES[profile].directory)) {
  await generateRuntimeModule();
  const generated = await generateSources();
  const { flags } = PROFILES[profile];
  const module = await compileAssemblyScript("assembly/entry/component/index.ts", flags);
  const parts = flags.includes(COMMAND_SOURCE) ? await splitOffCommand(module) : { library: module, whole: module };
  const { library, whole, ...command } = parts;
  const parser = await textParser();
  const component = await buildComponent(profile, library);
  const buildDigest = digestOfFiles({ ...component, ...parser });
  const host = { ...generated, ...(await buildHost()) };
  const modules = {
    ...host,
    ...(await buildHostSupport(profile, library, whole, host)),
    "build-digest.js": Buffer.from(`export const BUILD_DIGEST = "${buildDigest}";\n`),
  };
  install(directory, {
    ...component,
    ...command,
    ...modules,
    ...(await bundleCommandLine(profile, modules)),
    ...(await buildViewer()),
    ...parser,
  });
  return directory;
}
