import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { fromRoot, ROOT, readTree } from "../../scripts/files.mjs";
import { HELLO, run, temporaryDirectory } from "../support";
import { shell, workspace } from "./workspace";

test("from the tarball, the package has no dependencies and takes at most 15 MB", () => {
  const modules = join(inject("project"), "node_modules");
  expect(readdirSync(modules).filter((name) => !name.startsWith("."))).toEqual(["gyre"]);
  const bytes = Object.values(readTree(modules)).reduce((sum, content) => sum + content.length, 0);
  expect(bytes).toBeLessThanOrEqual(15_000_000);
});

test("from the tarball, the README's links lead somewhere, and the changelog is there", () => {
  const installed = join(inject("project"), "node_modules/gyre");
  const links = [...readFileSync(join(installed, "README.md"), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)];
  const paths = [...links.map(([, path]) => path), ...readdirSync(ROOT).filter((name) => name === "CHANGELOG.md")];
  expect(paths).toContain("docs/images/explain.png");
  expect(paths.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
});

test.each([
  ["linux", process.arch, /########/],
  ["darwin", "arm64", /^Built build\/mandelbrot, .* for aarch64-linux\.\nIt cannot run here: .* this is macOS\./],
])("on %s, npm start runs the example or says why it cannot", (platform, arch, expected) => {
  const disguise = `Object.defineProperties(process, ${JSON.stringify({ platform: { value: platform }, arch: { value: arch } })})`;
  const args = ["--import", `data:text/javascript,${disguise}`, fromRoot("scripts/start.mjs")];
  expect(run(process.execPath, args)).toMatchObject({ status: 0, stdout: expect.stringMatching(expected) });
  const machine = readFileSync(fromRoot("build/mandelbrot")).readUInt16LE(18);
  expect(machine).toBe(arch === "arm64" ? 183 : 62);
});

test("from the tarball, gyre run works", () => {
  expect(shell("node_modules/.bin/gyre run app.wasm", workspace()).stdout).toContain("########");
});

test("from the tarball, the types hold", () => {
  const cwd = workspace();
  const source = `import { compile } from "gyre";
    export const bytes: Uint8Array = await compile("(module)", { target: "arm64" });
    import { instantiate, Memory } from "gyre/native";
    (await instantiate("(module)", { env: { memory: new Memory({ initial: 1 }) } }, { timeout: 1 })).instance.dispose();
    // @ts-expect-error
    await compile(7);`;
  writeFileSync(join(cwd, "use.ts"), source);
  const nodeTypes = `--types node --typeRoots "${fromRoot("node_modules/@types")}"`;
  const tsc = `"${fromRoot("node_modules/.bin/tsc")}" --noEmit --strict --module nodenext --lib es2023 ${nodeTypes} use.ts`;
  expect(shell(tsc, cwd)).toMatchObject({ status: 0, stdout: "" });
});

test("from a git URL, the package builds itself and gyre run works", () => {
  // A repository of the working tree, so that the test sees changes that are not committed yet.
  const repository = temporaryDirectory();
  const listing = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT }).stdout;
  for (const path of listing.split("\0").filter((path) => path && existsSync(fromRoot(path)))) {
    cpSync(fromRoot(path), join(repository, path));
  }
  const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test";
  expect(shell(commit, repository)).toMatchObject({ status: 0 });

  const cwd = temporaryDirectory({ "package.json": "{}", "hello.wat": HELLO });
  const { status, stderr } = shell(`npm install --no-audit --no-fund "git+file://${repository}"`, cwd);
  expect(status, stderr).toBe(0);
  expect(shell("node_modules/.bin/gyre run hello.wat", cwd).stdout).toBe("hello\n");
});
