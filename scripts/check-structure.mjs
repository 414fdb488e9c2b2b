// Checks that the sources keep to the structure that docs/architecture.md gives: imports go one way, and only a few
// files know the operating system.

import { posix } from "node:path";
import ts from "typescript";
import { fromRoot, readTree } from "./files.mjs";

/** @typedef {Record<string, string>} Sources The text of each file, by its path in the project. */

/** The folders of assembly/. Each imports only from later rows. */
const ROWS = [
  ["entry"],
  ["inspect"],
  ["driver"],
  ["link"],
  ["frontend", "optimize", "backend"],
  ["ir", "runtime"],
  ["model"],
  ["support"],
];
/** Neither of a pair imports the other. */
const STRANGERS = [
  ["assembly/backend/x64/", "assembly/backend/arm64/"],
  ["assembly/frontend/wasm/", "assembly/frontend/trees/"],
];
const SYSTEM_WORDS = /linux|\belf\b|syscall|system call/i;
const KNOWS_THE_SYSTEM = [
  /^assembly\/(runtime\/os\/|link\/formats\/|model\/platform\.ts)/,
  // The stubs, their names, and the instruction's name in the disassembler.
  /^assembly\/(backend\/\w+\/system-stubs|model\/abi\/symbol|backend\/x64\/syntax)\.ts/,
];
/** AssemblyScript has built-ins of these names, which a call with no import would reach, and which answer otherwise. */
const ALSO_BUILT_IN = ["isFloat", "isInteger", "isReference", "isSigned", "isVector", "isNullable", "isFunction"];

/** @param {Sources} sources @returns {string[]} One line for each breach. */
export function findBreaches(sources) {
  const imports = new Map(Object.keys(sources).map((path) => [path, importsOf(path, sources)]));
  const hostFolders = new Map();
  for (const [path, imported] of imports) {
    if (!path.startsWith("host/")) continue;
    const others = imported.map(posix.dirname).filter((folder) => folder !== posix.dirname(path));
    hostFolders.set(posix.dirname(path), [...(hostFolders.get(posix.dirname(path)) ?? []), ...others]);
  }
  return [
    ...[...imports].flatMap(([path, imported]) => checkDirection(path, imported)),
    ...[...findCycles(imports), ...findCycles(hostFolders)].map((cycle) => `a cycle of imports: ${cycle.join(" > ")}`),
    ...Object.entries(sources).flatMap(([path, text]) => checkWords(path, text)),
    ...Object.entries(sources).flatMap(([path, text]) => checkBuiltIns(path, text)),
  ];
}

/** @param {string} path @param {Sources} sources @returns {string[]} */
function importsOf(path, sources) {
  return ts.preProcessFile(sources[path]).importedFiles.flatMap(({ fileName }) => {
    const stem = posix.join(posix.dirname(path), fileName.replace(/\.js$/, ""));
    return [`${stem}.ts`, `${stem}/index.ts`].filter((candidate) => candidate in sources);
  });
}

/** @param {string} path @param {string[]} imported @returns {string[]} */
function checkDirection(path, imported) {
  if (!path.startsWith("assembly/")) return [];
  const folderOf = (/** @type {string} */ file) => file.split("/")[1];
  const rowOf = (/** @type {string} */ file) => ROWS.findIndex((row) => row.includes(folderOf(file)));
  if (rowOf(path) < 0) return [`${path} lies in none of the pipeline's folders`];
  const isBarred = (/** @type {string} */ other) =>
    folderOf(other) === folderOf(path)
      ? STRANGERS.some((pair) => pair.every((folder) => path.startsWith(folder) !== other.startsWith(folder)))
      : rowOf(other) <= rowOf(path);
  return imported.filter(isBarred).map((other) => `${path} may not import ${other}`);
}

/** @param {Map<string, string[]>} edges @returns {string[][]} */
function findCycles(edges) {
  /** @type {string[][]} */
  const cycles = [];
  const done = new Set();
  /** @param {string} node @param {string[]} trail */
  function visit(node, trail) {
    if (trail.includes(node)) cycles.push([...trail.slice(trail.indexOf(node)), node]);
    if (trail.includes(node) || done.has(node)) return;
    for (const next of new Set(edges.get(node))) visit(next, [...trail, node]);
    done.add(node);
  }
  for (const node of edges.keys()) visit(node, []);
  return cycles;
}

/** @param {string} path @param {string} text @returns {string[]} */
function checkWords(path, text) {
  if (!path.startsWith("assembly/") || KNOWS_THE_SYSTEM.some((files) => files.test(path))) return [];
  return text.split("\n").flatMap((line, i) => {
    const word = SYSTEM_WORDS.exec(line)?.[0];
    return word ? [`${path}:${i + 1} says "${word}", which belongs to the platform's own files`] : [];
  });
}

/** @param {string} path @param {string} text @returns {string[]} */
function checkBuiltIns(path, text) {
  const isCalled = (/** @type {string} */ name) => new RegExp(`[^.\\w]${name}\\([^)]`).test(text);
  const isDeclared = (/** @type {string} */ name) => new RegExp(`function ${name}\\b|\\b${name}(,| })`).test(text);
  const names = path.startsWith("assembly/") ? ALSO_BUILT_IN : [];
  return names.filter((name) => isCalled(name) && !isDeclared(name)).map((name) => `${path} does not import ${name}`);
}

if (process.argv[1] === import.meta.filename) {
  const files = ["assembly", "host"].flatMap((folder) =>
    Object.entries(readTree(fromRoot(folder))).map(([name, bytes]) => [`${folder}/${name}`, bytes.toString()]),
  );
  const breaches = findBreaches(Object.fromEntries(files.filter(([path]) => path.endsWith(".ts"))));
  for (const breach of breaches) console.error(breach);
  process.exitCode = breaches.length > 0 ? 1 : 0;
}
