// Reads the compiler's table of WASI 0.2, as types and as WIT.

import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/files.mjs";

/** A name in the table's notation, such as `u8`, `own` or `record`, and what it has between its angle brackets. */
export interface Type {
  kind: string;
  members: Member[];
}

/** An enum's case has no type, and a tuple's item no name. A handle's only member is its resource's name. */
export interface Member {
  name: string;
  type?: Type;
}

export interface WasiFunction {
  /** `RESOURCE.METHOD`, `RESOURCE.drop` or `INTERFACE.FUNCTION`. */
  key: string;
  /** As a core module imports it. */
  moduleName: string;
  name: string;
  parameters: Type[];
  result?: Type;
  runtimeName: string;
}

const VERSION = "0.2.12";
const TABLE = readFileSync(fromRoot("assembly/model/wasi-interfaces.ts"), "utf8");
const ROWS = Array.from(TABLE.matchAll(/^ {2}"(.*)",$/gm), ([, row = ""]) => row.split(" "));
const WITH_NAMED_MEMBERS = ["record", "variant", "enum", "flags", "own", "borrow"];
const HANDLE: Type = { kind: "own", members: [] };

function parseType(text: string, scope: Map<string, Type>): Type {
  const tokens = text.match(/[\w-]+|./g) ?? [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  function next(): Type {
    const kind = tokens.shift() ?? "";
    if (!take("<")) return scope.get(kind) ?? { kind, members: [] };
    const members: Member[] = [];
    while (!take(">")) {
      const name = WITH_NAMED_MEMBERS.includes(kind) ? (tokens.shift() ?? "") : "";
      members.push((name === "" ? take("_") : !take(":")) ? { name } : { name, type: next() });
      take(",");
    }
    return { kind, members };
  }
  return next();
}

export function listFunctions(): WasiFunction[] {
  const functions: WasiFunction[] = [];
  const scopes = new Map<string, Map<string, Type>>();
  let [path, resource, scope] = ["", "", new Map<string, Type>()];
  for (const [word, name = "", text = "", runtimeName = ""] of ROWS) {
    if (word === "interface") [path, scope] = [name, new Map()];
    scopes.set(path, scope);
    const moduleName = `wasi:${path}@${VERSION}`;
    if (word === "use") scope.set(name, scopes.get(text)?.get(name) ?? HANDLE);
    if (word === "type") scope.set(name, parseType(text, scope));
    if (word === "resource") {
      resource = name;
      const call = { name: `[resource-drop]${name}`, parameters: [HANDLE], runtimeName: "wasi2_drop" };
      functions.push({ key: `${name}.drop`, moduleName, ...call });
    }
    if (word !== "func" && word !== "method") continue;
    const [list = "", result] = text.split("->");
    const { members } = parseType(`record<${list.slice(1, -1)}>`, scope);
    const isMethod = word === "method";
    functions.push({
      key: `${isMethod ? resource : path.split("/")[1]}.${name}`,
      moduleName,
      name: isMethod ? `[method]${resource}.${name}` : name,
      parameters: [...(isMethod ? [HANDLE] : []), ...members.flatMap(({ type }) => type ?? [])],
      ...(result ? { result: parseType(result, scope) } : {}),
      runtimeName,
    });
  }
  return functions;
}

function typeInWit(text: string): string {
  return text
    .replace(/own<([\w-]+)>/g, "$1")
    .replace("result<_,_>", "result")
    .replace(/([\w-]+):/g, "%$1: ");
}

function itemInWit([word, name, text = ""]: string[]): string {
  if (word === "use") return `use wasi:${text}@${VERSION}.{${name}};`;
  if (word !== "type") return `%${name}: func${typeInWit(text)};`;
  const [, kind, members = ""] = /^(record|variant|enum|flags)<(.*)>$/.exec(text) ?? [];
  if (kind === undefined) return `type ${name} = ${text};`;
  return `${kind} ${name} { ${typeInWit(kind === "variant" ? members.replace(/:([^,]*)/g, "($1)") : members)} }`;
}

/** One world, which imports every interface and exports `wasi:cli/run`. */
export function commandWorld(): string {
  const packages = new Map([["cli", "interface run { run: func() -> result; }\n"]]);
  const starts = ROWS.flatMap(([word], i) => (word === "interface" ? [i] : []));
  const paths = starts.map((start) => ROWS[start]?.[1] ?? "");
  for (const [i, start] of starts.entries()) {
    const [packageName = "", name] = paths[i]?.split("/") ?? [];
    const rows = ROWS.slice(start + 1, starts[i + 1]);
    const items = rows.map((row, j) => {
      const item = row[0] === "resource" ? `resource ${row[1]} {` : itemInWit(row);
      const endsResource = (row[0] === "resource" || row[0] === "method") && rows[j + 1]?.[0] !== "method";
      return `${item.replace(`wasi:${packageName}/`, "").replace(/^(use [\w-]+)@[\d.]+\d/, "$1")}${endsResource ? "}" : ""}\n`;
    });
    packages.set(packageName, `${packages.get(packageName) ?? ""}interface ${name} {\n${items.join("")}}\n`);
  }
  const imports = paths.map((path) => `import wasi:${path}@${VERSION};\n`).join("");
  const definitions = [...packages].map(([name, text]) => `package wasi:${name}@${VERSION} {\n${text}}\n`).join("");
  return `package gyre:puppet;\nworld puppet {\n${imports}export wasi:cli/run@${VERSION};\n}\n${definitions}`;
}

export const RUN_EXPORT: string = `wasi:cli/run@${VERSION}#run`;
