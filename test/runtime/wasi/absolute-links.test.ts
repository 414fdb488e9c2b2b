// Symbolic links with absolute contents, which are followed where they lead back into the grant.

import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Puppet } from "../../../fuzz/wasi/puppet";
import { preview1Puppet } from "../../../fuzz/wasi/puppet-code";
import { preview1 } from "../../../fuzz/wasi/versions";
import { importBuilt, launcherFor, WINDOWS } from "../../support";
import { sandbox, TARGETS_WITH_LINKS } from "./sandbox";
import { putOnNtfsModel } from "./windows/ntfs-model";

const REFUSED = { error: "not-permitted" };

it.for(TARGETS_WITH_LINKS)("on %s", async (target) => {
  const root = realpathSync(sandbox());
  mkdirSync(join(root, "boxed"));
  symlinkSync("box", join(root, "alias"));
  const links = {
    "dir/file": "box/file",
    "dir/top": "box",
    aliased: "alias//dir/",
    chained: "box/dir/file",
    dangling: "box/dir/made",
    circle: "box/circle",
    sibling: "boxed",
    "up-and-out": "box/../outside/secret",
  };
  for (const [name, contents] of Object.entries(links)) symlinkSync(`${root}/${contents}`, join(root, "box", name));
  const directories = [
    { host: "box", guest: "/box" },
    { host: root, readOnly: true },
  ];
  const program = await (await importBuilt()).compile(await preview1Puppet(), { target, directories });
  const path = join(root, "puppet.exe");
  writeFileSync(path, program, { mode: 0o755 });
  if (target === WINDOWS) putOnNtfsModel(path);
  const puppet = new Puppet([...launcherFor(target), path], { cwd: root });
  onTestFinished(() => puppet.kill());
  const [box, whole] = await preview1.preopens(puppet);
  const perform = (call, path, more = {}) =>
    preview1.perform(puppet, { call, path, subject: box, follows: true, openFlags: 0, amount: 0, ...more });
  async function read(path, subject = box) {
    const outcome = await perform("open", path, { subject });
    return "opened" in outcome ? perform("read", "", { subject: outcome.opened }) : outcome;
  }

  for (const path of ["dir/file", "chained", "dir/top/file", "aliased/../file"])
    expect(await read(path), path).toEqual({ told: "hello" });
  for (const path of ["sibling", "up-and-out", "to-absolute/secret", "dir/top/../outside/secret"])
    expect(await read(path), path).toEqual(REFUSED);
  expect(await read("circle")).toEqual({ error: "loop" });
  expect(await read("box/to-absolute/secret", whole)).toEqual({ told: "secret" });
  // A directory that the guest has opened is the top of its own paths.
  expect(await read("file", (await perform("open", "dir")).opened)).toEqual(REFUSED);

  await perform("open", "dangling", { openFlags: 1, writes: true });
  expect(readFileSync(join(root, "box/dir/made"), "utf8")).toBe("");
  expect(await perform("unlink", "aliased/made")).toEqual({ told: "" });

  // Only a guest that has the host's own name for the directory could make sense of the contents.
  expect(await perform("readlink", "dir/file")).toEqual(REFUSED);
  expect(await perform("readlink", "box/dir/file", { subject: whole })).toEqual({ told: `${root}/box/file` });
});
