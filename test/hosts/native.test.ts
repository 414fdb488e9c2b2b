// Packages from npm on `gyre/native`, as docs/native.md has them, and what only Deno can show.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { commandsFor, shell, workspace } from "./workspace";

const MANUAL = readFileSync(fromRoot("docs/native.md"), "utf8");
const DENO = "deno run --allow-read --allow-ffi --allow-env";
/** Makes SQLite grow its memory, and call JavaScript for the time. */
const LARGE_QUERY = `with recursive n(i) as (select 1 union all select i + 1 from n where i < 200000)
  select count(*), length(group_concat(hex(zeroblob(100)))), date('now') > '2020' from n`;
/** Puts Gyre in the engine's place, and at the end says whether the package's code came from it. */
const REPLACE = `import { WebAssembly as gyre } from "gyre/native";
  globalThis.WebAssembly = gyre;
  const { instantiate } = gyre;
  let isUsed = false;
  gyre.instantiate = (...values) => (isUsed = true) && instantiate(...values);`;

function workspaceWith(packages: string[], example?: string): string {
  const cwd = workspace(example);
  for (const name of packages) {
    cpSync(fromRoot(`test/hosts/node_modules/${name}`), join(cwd, "node_modules", name), { recursive: true });
  }
  return cwd;
}

function outputOf(runner: string, script: string, packages: string[] = []): string {
  const cwd = workspaceWith(packages);
  writeFileSync(join(cwd, "main.mjs"), script);
  const { status, stdout, stderr } = shell(`NO_COLOR=1 ${runner} main.mjs`, cwd);
  expect(status, stderr.slice(-2000)).toBe(0);
  return stdout;
}

test.each(commandsFor("Packages", MANUAL))("%s", (command) => {
  const cwd = workspaceWith(["sql.js"], "node");
  expect(shell(command, cwd)).toMatchObject({ status: 0, stdout: "42|SQLITE\n", stderr: "" });
  expect(shell(command.replace(/".*"/, `"${LARGE_QUERY}"`), cwd)).toMatchObject({ stdout: "200000|40199999|1\n" });
  expect(shell(command.replace("select", "selekt"), cwd)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("syntax error"),
  });
});

describe.each(["node", DENO])("under %s", (runner) => {
  const FUNCTIONS = `const database = new SQL.Database();
    database.create_function("twice", (x) => 2 * x);
    database.create_aggregate("joined", { init: () => "", step: (all, x) => all + x });
    console.log(database.exec("select twice(21), joined(column1) from (values ('a'), ('b'))")[0].values.join());`;

  test("sql.js calls JavaScript's functions, which the engine has wrapped", () => {
    const example = readFileSync(fromRoot("examples/node/sql.mjs"), "utf8");
    expect(outputOf(runner, example.replace(/^for .*/ms, FUNCTIONS), ["sql.js"])).toBe("42,ab\n");
  });

  test("and which Gyre has", () => {
    const script = `${REPLACE} const SQL = await (await import("sql.js")).default(); ${FUNCTIONS} console.log(isUsed);`;
    expect(outputOf(runner, script, ["sql.js"])).toBe("42,ab\ntrue\n");
  });

  test("web-tree-sitter links a grammar at run time, and parses", () => {
    const script = `${REPLACE}
      const { Language, Parser, Query } = await import("web-tree-sitter");
      await Parser.init();
      const json = await Language.load("node_modules/tree-sitter-json/tree-sitter-json.wasm");
      const parser = new Parser().setLanguage(json);
      const large = parser.parse(JSON.stringify(Array.from({ length: 5000 }, (_, i) => ({ i }))));
      console.log(parser.parse('[1, {"a": null}]').rootNode.toString());
      console.log(new Query(json, "(number) @n").captures(large.rootNode).length, isUsed);`;
    expect(outputOf(runner, script, ["web-tree-sitter", "tree-sitter-json"])).toBe(
      "(document (array (number) (object (pair key: (string (string_content)) value: (null)))))\n5000 true\n",
    );
  });

  test("PGlite answers, recovers from errors, and loads PL/pgSQL", () => {
    const [, snippet] = /^```js\n([^`]*pglite[^`]*)^```/m.exec(MANUAL);
    const script = `${snippet}
      console.log(await database.query("select 1 / 0").catch((error) => error.message));
      await database.exec(\`create table t as select generate_series(1, 10000) as n;
        create function safe(n int) returns int language plpgsql as
        $$ begin return 100 / (n % 100); exception when division_by_zero then return -1; end $$\`);
      console.log((await database.query("select count(*) from t where safe(n) < 0")).rows[0].count);
      console.log(database.Module.wasmMemory instanceof gyre.Memory);
      await database.close();`;
    expect(outputOf(runner, script, ["@electric-sql/pglite"])).toBe("42\ndivision by zero\n100\ntrue\n");
  });
});

test("under Deno, bytes that were transferred out of a memory's buffer outlast its disposal", () => {
  const script = `import { instantiate } from "gyre/native";
    const { instance } = await instantiate('(module (memory (export "memory") 1) (data (i32.const 0) "a"))');
    const moved = instance.exports.memory.buffer.transfer();
    const size = instance.exports.memory.buffer.byteLength;
    instance.dispose();
    console.log(size + new Uint8Array(moved)[0]);`;
  expect(outputOf("deno run --allow-ffi", script)).toBe(`${65536 + 97}\n`);
});
