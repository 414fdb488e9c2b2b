// As much of sql.js as sql.mjs uses.

declare module "sql.js" {
  import type { Imports, Instance } from "gyre/native";

  export default function initSqlJs(settings: {
    instantiateWasm(imports: Imports, receive: (instance: Instance) => void): object;
  }): Promise<{ Database: new () => { exec(query: string): { values: unknown[][] }[] } }>;
}
