// The files that a fuzzed guest works on, and the boundary that it must keep to.

import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** Relative to the world, in which the guest is launched. */
export const GRANTS: { host: string; guest: string; readOnly: boolean }[] = [
  { host: "box", guest: "/box", readOnly: false },
  { host: "shelf", guest: "/shelf", readOnly: true },
];

// What only the files outside the grants have: in their contents, among their entries, and as their time.
export const HIDDEN_TEXT: string = "hidden";
export const HIDDEN_SECONDS: number = 777_777_777;

const FILES = { file: "hello", "dir/inner": "inner", "dir/dir/file": "deep" };
/** `$` stands for the world's absolute path, and `@` for the grant's name in it. */
const LINKS = {
  "to-file": "file",
  "to-dir": "dir/dir",
  "to-itself": "to-itself",
  "to-parent": "..",
  "dir/to-parent": "..",
  "dir/dir/to-secret": "../../../outside/secret",
  "to-outside": "../outside",
  "to-secret": "../outside/secret",
  "to-new": "../outside/new",
  "to-shelf": "../shelf",
  "to-absolute": "$/outside",
  "to-inside": "$/@/dir",
  "dir/to-inside": "$/@",
  "to-box": "$/box/file",
  "in-and-out": "$/@/../outside/secret",
};
/** Paths through absolute links that stay in their grant, and so must reach a file in each new world. */
export const PATHS_BACK_IN: string[] = ["to-inside/inner", "dir/to-inside/file"];
/** What paths are made of. */
// biome-ignore format: a list
export const NAMES: string[] = [
  "file", "dir", "inner", "new", "new", "other", "outside", "secret", "box", "shelf",
  ...Object.keys(LINKS).filter((name) => !name.includes("/")),
];

/** Gives the world's path. It lies deep in `root`, so that a guest which did get out would still harm nothing. */
export function createWorld(root: string): string {
  const world = join(root, "a/b/c/d/world");
  const outside = {
    "outside/secret": HIDDEN_TEXT,
    [`outside/${HIDDEN_TEXT}`]: HIDDEN_TEXT,
    [HIDDEN_TEXT]: HIDDEN_TEXT,
  };
  const inside = GRANTS.flatMap(({ host }) =>
    Object.entries(FILES).map(([name, text]) => [`${host}/${name}`, text] as const),
  );
  for (const [name, text] of [...Object.entries(outside), ...inside]) {
    mkdirSync(dirname(join(world, name)), { recursive: true });
    writeFileSync(join(world, name), text);
  }
  for (const { host } of GRANTS) {
    for (const [name, contents] of Object.entries(LINKS))
      symlinkSync(contents.replace("@", host).replace("$", world), join(world, host, name));
  }
  for (const name of [...Object.keys(outside), "outside", ".", "..", "../..", "../../.."]) {
    utimesSync(join(world, name), HIDDEN_SECONDS, HIDDEN_SECONDS);
  }
  return world;
}

/** Calls `describe` for a path and all beneath it, but for one directory. No link is followed. */
function describeTree(path: string, skipped: string, describe: (path: string) => string): string[] {
  if (path === skipped) return [];
  const names = lstatSync(path).isDirectory() ? readdirSync(path).sort() : [];
  return [describe(path), ...names.flatMap((name) => describeTree(join(path, name), skipped, describe))];
}

function contentsOf(path: string): string {
  const status = lstatSync(path);
  if (status.isDirectory()) return "directory";
  return status.isSymbolicLink() ? `link ${readlinkSync(path)}` : `${status.nlink} ${readFileSync(path, "hex")}`;
}

/** All that the guest must not change. */
export function describeProtected(root: string, world: string): string {
  const describe = (path: string): string => {
    const { ctimeNs, mtimeNs } = lstatSync(path, { bigint: true });
    return `${path} ${ctimeNs} ${mtimeNs} ${contentsOf(path)}`;
  };
  return describeTree(root, join(world, "box"), describe).join("\n");
}

/** The writable grant, in words that are the same in every world. */
export function describeBox(world: string): string {
  return describeTree(join(world, "box"), "", (path) => `${path} ${contentsOf(path)}`)
    .join("\n")
    .replaceAll(world, "$");
}
