// SQLite as Gyre's native code, behind sql.js's own JavaScript: node sql.mjs QUERY

import { readFile } from "node:fs/promises";
import { instantiate } from "gyre/native";
import initSqlJs from "sql.js";

const bytes = await readFile(new URL(import.meta.resolve("sql.js/dist/sql-wasm.wasm")));
const SQL = await initSqlJs({
  instantiateWasm(imports, receive) {
    instantiate(bytes, imports).then(({ instance }) => receive(instance));
    return {};
  },
});

for (const { values } of new SQL.Database().exec(process.argv[2])) {
  for (const row of values) console.log(row.join("|"));
}
