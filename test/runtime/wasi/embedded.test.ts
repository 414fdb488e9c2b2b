// Embedded directories as a guest sees them. test/host/embedding.test.ts has how they get into an output.

import { lutimesSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { Puppet } from "../../../fuzz/wasi/puppet";
import { preview1Puppet, preview2Puppet } from "../../../fuzz/wasi/puppet-code";
import { preview1, preview2 } from "../../../fuzz/wasi/versions";
import { ALL_TARGETS, HOST, importBuilt, run, runOn, temporaryDirectory } from "../../support";
import { C_TARGETS, casesOf, linkProgram, writeLibrary } from "../library/toolchain";
import { hasCompiler, PASSED } from "./sandbox";

const FILES = { file: "hello", nothing: "", "dir/inner": "inner", "dir/dir/file": "deep", "é 😀": "wide" };
const LINKS = {
  "to-file": "file",
  "to-dir": "dir/dir",
  "to-link": "to-dir/../inner",
  "to-itself": "to-itself",
  "to-new": "new",
  "dir/to-parent": "..",
};
const NAMES = [...Object.keys(FILES), ...Object.keys(LINKS), "empty", "dir", "new", ".", "..", "n".repeat(256)];
const PATHS = [
  ...NAMES.flatMap((name) => [name, `${name}/`, `${name}/..`, `${name}/file`]),
  ...["", "/file", "dir//inner", "dir/to-parent/..", "dir/../../shelf/file", "fil", "file\0"],
];

async function writeExecutable(directory, module, options) {
  const path = join(directory, "program");
  writeFileSync(path, await (await importBuilt()).compile(module, options), { mode: 0o755 });
  return path;
}

it.for([
  ["preview 1", preview1, preview1Puppet],
  ["0.2", preview2, preview2Puppet],
] as const)(
  "in %s, each call gives what it does in a read-only grant of the same files",
  async ([, version, source]) => {
    const shelf = temporaryDirectory(FILES);
    mkdirSync(join(shelf, "empty"));
    for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, join(shelf, name));
    for (const name of [...Object.keys({ ...FILES, ...LINKS }), "empty", "dir", "dir/dir", "."])
      lutimesSync(join(shelf, name), 0, 0);
    const links = Object.fromEntries(Object.entries(LINKS).map(([name, link]) => [name, { link }]));
    const path = await writeExecutable(temporaryDirectory(), await source(), {
      directories: [{ host: shelf, guest: "/shelf", readOnly: true }],
      embed: [{ guest: "/embedded", files: { ...FILES, ...links, empty: { directory: true } } }],
    });
    const puppet = new Puppet([path], {});
    onTestFinished(() => puppet.kill());

    async function describeCalls(root) {
      const lines = [];
      async function perform(step) {
        const defaults = { subject: root, other: root, path: "file", otherPath: "new", openFlags: 0, amount: 1 };
        const outcome = await version.perform(puppet, { ...defaults, follows: true, writes: false, ...step });
        lines.push(JSON.stringify([{ ...step, subject: 0 }, "opened" in outcome ? "opened" : outcome]));
        return outcome;
      }
      for (const path of PATHS) {
        await perform({ call: "readlink", path });
        for (const follows of [true, false]) {
          await perform({ call: "stat-at", path, follows });
          await perform({ call: "open", path, follows, openFlags: 2 });
          const { opened: subject } = await perform({ call: "open", path, follows });
          if (subject === undefined) continue;
          for (const call of ["stat", "read", "list", "write", "resize", "touch", "stat-at", "close"])
            await perform({ call, subject });
        }
      }
      for (const call of ["touch-at", "make-directory", "remove-directory", "unlink", "rename", "link", "symlink"])
        await perform({ call, follows: false });
      for (const openFlags of [0, 1, 8]) await perform({ call: "open", openFlags, writes: openFlags === 0 });
      return lines;
    }
    const [granted, embedded] = await version.preopens(puppet);
    const expected = await describeCalls(granted);
    expect(expected.filter((line) => /"read".*"told":"\w/.test(line)).length).toBeGreaterThan(1);
    expect(await describeCalls(embedded)).toEqual(expected);
  },
);

describe.skipIf(!hasCompiler)("a C program", () => {
  const source = join(import.meta.dirname, "programs/embedded.c");
  const titles = casesOf(source);
  const many = Array.from({ length: 3000 }, (_, i) => [`many/${i}`, `${i}`]);
  const large = new Uint8Array(3 << 20).map((_, i) => i % 251);
  const embed = [
    { guest: "/app", files: { file: "hello", large, ...Object.fromEntries(many) } },
    { guest: "/second", files: { file: "hi" } },
  ];
  let compiled: Uint8Array;

  function module() {
    if (compiled) return compiled;
    const path = join(temporaryDirectory(), "module.wasm");
    expect(run("clang-19", ["--target=wasm32-wasi", "-O1", source, "-o", path])).toMatchObject(PASSED);
    compiled = readFileSync(path);
    return compiled;
  }

  it.for(ALL_TARGETS)("finds its files in an executable for %s, and unpacks none", async (target) => {
    const cwd = temporaryDirectory();
    const program = await writeExecutable(cwd, module(), { target, embed });
    for (const title of titles) expect(runOn(target, program, [title], { cwd }), title).toMatchObject(PASSED);
    expect(readdirSync(cwd)).toEqual(["program"]);
  });

  it.runIf(C_TARGETS.includes(HOST))("finds them in a library", async () => {
    const directory = temporaryDirectory();
    const library = await writeLibrary(directory, module(), { prefix: "guest", embed });
    const program = linkProgram(HOST, directory, [join(import.meta.dirname, "programs/embedded-host.c"), library]);
    for (const title of titles) expect(run(program, [title]), title).toMatchObject(PASSED);
    expect(run(program, ["no such case"]).status).toBe(1);
  });

  it("links none of this if it embeds nothing", async () => {
    const { compile } = await importBuilt();
    const namesIn = async (options) =>
      Buffer.from(await compile(module(), options))
        .toString("latin1")
        .match(/\w*Embedded\w*/g);
    expect(await namesIn({ embed: embed.slice(1) })).toContain("gyre_readEmbeddedStatus");
    expect(await namesIn({ directories: [{ host: "." }] })).toBeNull();
  });
});
