// Reads as much of WIT's grammar as wit/gyre.wit uses, into the description that host/bindings/ works from.

import { readFileSync } from "node:fs";
import { fromRoot } from "./files.mjs";

/** @import { Description, Signature, Type } from "../host/bindings/description.js" */

const WRAPPERS = ["list", "option", "borrow"];

class Tokens {
  /** @param {string} text */
  constructor(text) {
    this.rest = [...(text.replace(/\/\/.*/g, "").match(/->|[\w-]+|[^\s%]/g) ?? [])];
  }

  /** @returns {string} */
  next() {
    const token = this.rest.shift();
    if (token === undefined) throw new Error("wit/gyre.wit ends early");
    return token;
  }

  /** @param {string} token @returns {boolean} Whether it was next. */
  take(token) {
    return this.rest[0] === token && this.next() === token;
  }

  /** @param {string[]} tokens */
  expect(...tokens) {
    for (const token of tokens) {
      if (!this.take(token))
        throw new Error(`scripts/wit.mjs expects "${token}" at "${this.rest.slice(0, 8).join(" ")}"`);
    }
  }

  /** @param {string} end @returns {string} What comes before it. */
  upTo(end) {
    return this.sequence(end, () => this.next()).join("");
  }

  /** @template T @param {string} end @param {() => T} read @returns {T[]} */
  sequence(end, read) {
    const items = [];
    while (!this.take(end)) {
      items.push(read());
      this.take(",");
    }
    return items;
  }
}

/** @param {Tokens} tokens @returns {Type} */
function readType(tokens) {
  const name = tokens.next();
  if (!tokens.take("<")) return name;
  const [first, second] = tokens.sequence(">", () => readType(tokens));
  if (name === "result") return { kind: "result", ok: first, error: second };
  if (!WRAPPERS.includes(name)) throw new Error(`scripts/wit.mjs does not know ${name}<>`);
  return { kind: /** @type {"list" | "option" | "borrow"} */ (name), of: first };
}

/** @param {Tokens} tokens @returns {[string, Type]} */
function readField(tokens) {
  return [tokens.upTo(":"), readType(tokens)];
}

/** @param {Tokens} tokens @returns {Signature} */
function readSignature(tokens) {
  const name = tokens.next();
  tokens.expect(...(name === "constructor" ? ["("] : [":", "func", "("]));
  const parameters = tokens.sequence(")", () => readField(tokens)[1]);
  const result = tokens.take("->") ? readType(tokens) : "_";
  tokens.expect(";");
  return { name, parameters, result };
}

/** @param {Tokens} tokens @param {Description["interfaces"][number]} owner @param {Description["types"]} types */
function readItem(tokens, owner, types) {
  if (tokens.take("use")) {
    tokens.upTo(";");
  } else if (tokens.take("enum")) {
    types[tokens.upTo("{")] = { kind: "enum", cases: tokens.sequence("}", () => tokens.next()) };
  } else if (tokens.take("record")) {
    types[tokens.upTo("{")] = { kind: "record", fields: tokens.sequence("}", () => readField(tokens)) };
  } else if (tokens.take("resource")) {
    owner.resources.push({ name: tokens.upTo("{"), methods: tokens.sequence("}", () => readSignature(tokens)) });
  } else {
    owner.functions.push(readSignature(tokens));
  }
}

/** @returns {Description} */
export function describeWit() {
  const tokens = new Tokens(readFileSync(fromRoot("wit/gyre.wit"), "utf8"));
  tokens.expect("package");
  const [packageName, version] = [tokens.upTo("@"), tokens.upTo(";")];
  /** @type {Description} */
  const description = { types: {}, interfaces: [] };
  while (tokens.take("interface")) {
    const name = tokens.upTo("{");
    const owner = { name, fullName: `${packageName}/${name}@${version}`, resources: [], functions: [] };
    tokens.sequence("}", () => readItem(tokens, owner, description.types));
    description.interfaces.push(owner);
  }
  tokens.expect("world");
  return description;
}
