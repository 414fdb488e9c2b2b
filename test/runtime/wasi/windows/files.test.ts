// Files on Windows. Whatever involves a link runs on the model of NTFS, and the rest on Wine's own file system too, which
// has short names, ignores case, and takes the paths of the runtime that FAT and older versions of Windows take.

import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { HAS_WINE, run, temporaryDirectory, WINDOWS } from "../../../support";
import { WINE_ENVIRONMENT } from "../../../support/wine";
import { HAS_MINGW } from "../../library/toolchain";
import { hasCompiler, PASSED, Program, sandbox, shell } from "../sandbox";

/** See ntfs-model.c. */
const DIRECTORY_LINK_MILLISECONDS = 1000;
const FILTERED = 0o1644;

describe.skipIf(!hasCompiler || !HAS_MINGW)("on the model of NTFS", () => {
  const paths = new Program("paths", WINDOWS);
  const program = new Program("windows", WINDOWS);
  paths.testCases();
  program.testCases();

  it("resolving a path leaves no handle open", async () => {
    const through = shell('ulimit -n 64 && exec "$@"');
    expect(await paths.run(["resolve many paths"], { through })).toMatchObject(PASSED);
  });

  it("a link is made as a directory if it leads to one that the guest can see", async () => {
    const cwd = sandbox();
    expect(await program.run(["make links"], { cwd })).toMatchObject(PASSED);
    const links = ["file-link", "directory-link", "outside-link"].map((name) => join(cwd, "box/dir", name));
    expect(links.map((link) => readlinkSync(link))).toEqual(["../dir/inner", "../dir", "../../outside"]);
    expect(links.map((link) => lstatSync(link).mtimeMs === DIRECTORY_LINK_MILLISECONDS)).toEqual([false, true, false]);
  });

  it("a reparse point that is no link is read through its filter", async () => {
    const cwd = sandbox();
    chmodSync(join(cwd, "box/file"), FILTERED);
    expect(await program.run(["read the file"], { cwd })).toMatchObject(PASSED);
  });

  /** ntfs-model.c lists the settings. */
  const runWith = (settings, scene, cwd = sandbox()) =>
    program.run([scene], { cwd, env: { ...process.env, ...settings } });
  const ONLY_LONG_IDS = { MODEL_SHORT_ID: "-1" };
  const ONLY_SHORT_IDS = { MODEL_LONG_ID: "0" };
  const NO_IDS = { MODEL_SHORT_ID: "0", MODEL_LONG_ID: "0" };
  const NO_UNIQUE_IDS = { MODEL_SHORT_ID: "-1", MODEL_LONG_ID: "-1" };

  describe.for([ONLY_LONG_IDS, ONLY_SHORT_IDS, NO_IDS, NO_UNIQUE_IDS])("with %j", (ids) => {
    it("a renaming replaces its target", async () => {
      expect(await runWith(ids, "replace a file and a directory")).toMatchObject(PASSED);
    });

    it("a directory outlasts a change of its name's case", async () => {
      const settings = { ...ids, MODEL_IGNORES_CASE: "1" };
      expect(await runWith(settings, "rename a directory to its own name")).toMatchObject(PASSED);
      const colliding = { ...settings, MODEL_SELF_COLLIDES: "1" };
      expect(await runWith(colliding, "fail to rename a directory to its own name")).toMatchObject(PASSED);
    });
  });

  it("a file that has only an ID of 128 bits has an inode number of its own", async () => {
    expect(await runWith(ONLY_LONG_IDS, "compare a listing with the statuses")).toMatchObject(PASSED);
  });

  it("a filter's file is opened only if an ID shows that no link has taken its place", async () => {
    const cwd = sandbox();
    chmodSync(join(cwd, "box/file"), FILTERED);
    expect(await runWith(ONLY_LONG_IDS, "read the file", cwd)).toMatchObject(PASSED);
    expect(await runWith(NO_UNIQUE_IDS, "fail to open the file", cwd)).toMatchObject(PASSED);
  });

  it.for([
    ["INVALID_INFO_CLASS", "0xc0000003"],
    ["INVALID_PARAMETER", "0xc000000d"],
    ["NOT_SUPPORTED", "0xc00000bb"],
  ])("a directory is listed without IDs after %s", async ([, status]) => {
    const settings = { MODEL_ID_LISTING_STATUS: status };
    expect(await runWith(settings, "compare a listing with the statuses")).toMatchObject(PASSED);
  });

  it("a reparse point that the system may not follow gives ELOOP", async () => {
    expect(await runWith({ MODEL_OPEN_STATUS: "0xc000050b" }, "meet a reparse point")).toMatchObject(PASSED);
  });
});

describe.skipIf(!hasCompiler || !HAS_WINE)("on Wine's file system", () => {
  const program = new Program("windows", WINDOWS, false);
  const descriptors = new Program("descriptors", WINDOWS, false);
  descriptors.testCases();
  program.testCases();

  it("read-only files are removed and replaced, and their other names stay read-only", async () => {
    const cwd = sandbox();
    for (const name of ["file", "dir/inner"]) chmodSync(join(cwd, "box", name), 0o444);
    expect(await program.run(["remove and replace read-only files"], { cwd })).toMatchObject(PASSED);
    expect(statSync(join(cwd, "box/second"))).toMatchObject({ nlink: 1, mode: 0o100444 });
  });

  it("short names and other cases name only what is in the grant", async () => {
    const cwd = sandbox();
    const shortNames = [
      ["box/a long name", "inside"],
      ["another long name", "beside"],
    ].map(([directory, text]) => {
      mkdirSync(join(cwd, directory));
      writeFileSync(join(cwd, directory, "file"), text);
      const listing = run("wine", ["cmd", "/c", "dir", "/x"], { cwd: join(cwd, directory, "..") }).stdout;
      return /(\S+~\S+) +a(nother)? long name/.exec(listing)[1];
    });
    expect(await program.run(["use other names of entries", ...shortNames], { cwd })).toMatchObject(PASSED);
  });

  it("a link that cannot be made leaves nothing behind", async () => {
    expect(await program.run(["fail to make a link"])).toMatchObject(PASSED);
  });

  it("a grant's host path may take any of Win32's forms, and be long", async () => {
    const cwd = temporaryDirectory({ "é/file": "hello" });
    const deep = Array(8).fill("a-directory-with-a-name-that-is-long").join("/");
    mkdirSync(join(cwd, deep), { recursive: true });
    renameSync(join(cwd, "é"), join(cwd, deep, "é"));
    const whole = `${cwd}/${deep}/é`;
    const backward = whole.replaceAll("/", "\\");
    const forms = [`${deep}/é`, `x\\..\\${deep}\\é\\`, whole, `Z:${whole}`, `z:${backward}`, `\\\\?\\Z:${backward}`];
    const flags = forms.flatMap((form, i) => ["--dir", `${form}::/${i}`]);
    for (const i of forms.keys()) {
      const result = await descriptors.run(["print the file", `/${i}/file`], { flags, cwd });
      expect(result, forms[i]).toMatchObject({ ...PASSED, stdout: "hello\n" });
    }
  });

  it("a grant may be on a share", async () => {
    const cwd = sandbox();
    // Wine finds a server's shares in its prefix, and uses no network.
    const server = basename(cwd).toLowerCase();
    const link = join(WINE_ENVIRONMENT.WINEPREFIX, "dosdevices/unc", server);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(cwd, link);
    onTestFinished(() => rmSync(link));
    const flags = ["--dir", `\\\\${server}\\box\\dir::/`];
    expect(await descriptors.run(["print the file", "inner"], { flags })).toMatchObject({ stdout: "inner\n" });
  });

  it.for([
    ["does not exist", {}],
    ["is not a directory", { box: "" }],
  ])("a granted directory that %s is named", async ([cause, files]) => {
    const { status, stderr } = await program.run(["read the file"], { cwd: temporaryDirectory(files) });
    expect(status).toBe(71);
    expect(stderr).toContain(`the directory "box", granted with --dir, ${cause}`);
  });
});
