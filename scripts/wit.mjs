// Describes wit/gyre.wit as data, with each type's layout in the canonical ABI. Both sides of that ABI work from it: the
// compiler's exports (component-exports.mjs) and the hosts' bindings.
//
// wasm-tools parses, resolves and checks the WIT. The build of it that jco carries writes no JSON, so this takes the
// world's component type, which it prints as nested lists.

import { cached, digestOfFiles } from "./cache.mjs";
import { BuildError } from "./errors.mjs";
import { fromRoot, readTree } from "./files.mjs";

/** @import { Description, Interface, Signature, Type } from "../host/bindings/description.js" */
/** @import { Expression } from "./expression.js" */
/** @typedef {{ size: number, alignment: number }} Layout */

export const WIT = fromRoot("wit");

const BYTE = { size: 1, alignment: 1 };
const WORD = { size: 4, alignment: 4 };
/** The address and the length of a string or a list. */
const SPAN = { size: 8, alignment: 4 };
/** @type {Record<string, Layout>} */
const PRIMITIVES = { _: { size: 0, alignment: 1 }, bool: BYTE, u8: BYTE, u32: WORD, s32: WORD, string: SPAN };

/** @returns {Promise<Description>} */
export async function describeWit() {
  const { json } = await cached("wit", digestOfFiles(readTree(WIT)), async () => {
    const { componentEmbed, print } = await import("@bytecodealliance/jco-transpile/wasm-tools");
    const module = await componentEmbed({ witPath: WIT, dummy: true }).catch((error) => {
      throw new BuildError(`wit/gyre.wit: ${error.payload ?? error.message}`);
    });
    const [world] = WebAssembly.Module.customSections(new WebAssembly.Module(Buffer.from(module)), "component-type");
    const reader = new WorldReader();
    reader.readScope(listsOf(await print(new Uint8Array(world))), []);
    return { json: Buffer.from(JSON.stringify(reader.description)) };
  });
  return JSON.parse(Buffer.from(json).toString());
}

/** @param {string} name @returns {string} */
export function camelCase(name) {
  return name.replace(/[-.](\w)/g, (_, letter) => letter.toUpperCase());
}

/** @param {Type} type @param {Description} description @returns {Layout} */
export function layoutOf(type, description) {
  if (typeof type === "string") {
    const definition = description.types[type];
    return definition ? layoutOf(definition, description) : (PRIMITIVES[type] ?? refuseType(type));
  }
  const layouts = (/** @type {Type[]} */ types) => types.map((member) => layoutOf(member, description));
  if (type.kind === "enum") return BYTE;
  if (type.kind === "list") return SPAN;
  if (type.kind === "record") return arrange(layouts(type.fields.map((field) => field.type)));
  if (type.kind === "option") return arrangeVariant(layouts([type.of]));
  return type.kind === "result" ? arrangeVariant(layouts([type.ok, type.error])) : WORD;
}

/** @param {unknown} type @returns {never} */
export function refuseType(type) {
  throw new BuildError(`wit/gyre.wit: the build cannot yet pass ${JSON.stringify(type)} in this place`);
}

/** Members one behind the other. @param {Layout[]} members @returns {Layout & { offsets: number[] }} */
function arrange(members) {
  const alignUp = (/** @type {number} */ offset, /** @type {number} */ unit) => Math.ceil(offset / unit) * unit;
  let end = 0;
  const offsets = members.map(({ size, alignment }) => {
    end = alignUp(end, alignment) + size;
    return end - size;
  });
  const alignment = Math.max(...members.map((member) => member.alignment));
  return { size: alignUp(end, alignment), alignment, offsets };
}

/** A tag, and then any one of the cases. @param {Layout[]} cases @returns {Layout & { offsets: number[] }} */
function arrangeVariant(cases) {
  const most = (/** @type {keyof Layout} */ key) => Math.max(...cases.map((layout) => layout[key]));
  return arrange([BYTE, { size: most("size"), alignment: most("alignment") }]);
}

/** An index in a comment, `(;3;)`, becomes an atom. @param {string} text @returns {Expression[]} */
function listsOf(text) {
  const tokens = text.replace(/\(;(\d+);\)/g, "$1").match(/"(?:[^"\\]|\\.)*"|[()]|[^\s()]+/g) ?? [];
  /** @type {Expression[][]} */
  const open = [[]];
  for (const token of tokens) {
    const item = token === ")" ? open.pop() : token.replaceAll('"', "");
    if (token === "(") open.push([]);
    else open[open.length - 1].push(item ?? []);
  }
  return /** @type {Expression[]} */ (open[0][0]);
}

/** @typedef {Type | { parameters: Type[], result: Type } | Interface["functions"]} Definition */
/** @typedef {Record<string, Definition>} Scope Types by index. One that has a name stands for itself by that name. */

class WorldReader {
  /** @type {Description} */
  description = { types: {}, interfaces: [] };

  /**
   * @param {Expression[]} scope A component or an instance. @param {Scope[]} outer The innermost first.
   * @returns {Signature[]} The functions that it exports.
   */
  readScope([, ...declarations], outer) {
    /** @type {Scope} */
    const types = {};
    /** @type {Signature[]} */
    const functions = [];
    for (const [keyword, ...rest] of declarations) {
      const [first, second, third] = /** @type {[string, string, string[]]} */ (rest);
      if (keyword === "type") {
        types[first] = this.#define(second, [types, ...outer]);
      } else if (keyword === "alias") {
        types[rest[3][1].toString()] = first === "outer" ? outer[Number(second) - 1][`${third}`] : `${third}`;
      } else if (keyword === "export" && third[0] === "type") {
        const definition = /** @type {Type} */ (types[third[1][1]] ?? second);
        if (typeof definition !== "string") this.description.types[second] = definition;
        types[first] = typeof definition === "string" ? definition : second;
      } else if (keyword === "export" && third[0] === "func") {
        functions.push(signatureOf(second, /** @type {Signature} */ (types[third[1][1]])));
      } else if (keyword === "export" && third[0] === "instance") {
        const name = camelCase(second.replace(/.*\/|@.*/g, ""));
        const members = /** @type {Signature[]} */ (types[third[1][1]]);
        this.description.interfaces.push({ name, fullName: second, functions: members });
      }
    }
    return functions;
  }

  /** @param {Expression} expression @param {Scope[]} scopes @returns {Definition} */
  #define(expression, scopes) {
    const typeOf = (/** @type {Expression} */ name) => /** @type {Type} */ (scopes[0][`${name}`] ?? name);
    const layout = (/** @type {Type} */ type) => layoutOf(type, this.description);
    if (typeof expression === "string") return typeOf(expression);
    const [kind, ...operands] = expression;
    const clauses = (/** @type {string} */ keyword) => operands.filter((operand) => operand[0] === keyword);
    const of = typeOf(operands[0]);
    switch (kind) {
      case "component":
      case "instance":
        return this.readScope(expression, scopes);
      case "func": {
        const parameters = clauses("param").map((clause) => typeOf(clause[2]));
        return { parameters, result: typeOf(clauses("result")[0]?.[1] ?? "_") };
      }
      case "enum":
        return { kind, cases: operands.map(String) };
      case "own":
      case "borrow":
        return { kind, of: `${of}` };
      case "list":
        return { kind, of, stride: layout(of).size };
      case "option":
        return { kind, of, offset: arrangeVariant([layout(of)]).offsets[1] };
      case "result": {
        const [ok, error] = [typeof operands[0] === "string" ? of : "_", typeOf(clauses("error")[0]?.[1] ?? "_")];
        return { kind, ok, error, offset: arrangeVariant([layout(ok), layout(error)]).offsets[1] };
      }
      case "record": {
        const fields = operands.map(([, name, type]) => ({ name: camelCase(`${name}`), type: typeOf(type) }));
        const { offsets } = arrange(fields.map(({ type }) => layout(type)));
        return { kind, fields: fields.map((field, i) => ({ ...field, offset: offsets[i] })) };
      }
      default:
        return refuseType(kind);
    }
  }
}

/** @param {string} abiName Such as `[method]options.set-emit`. @param {Signature} type @returns {Signature} */
function signatureOf(abiName, { parameters, result }) {
  const [, resource, method = "constructor"] = /^\[(?:method|constructor)\]([^.]+)(?:\.(.+))?/.exec(abiName) ?? [];
  return { abiName, resource, name: camelCase(resource ? method : abiName), parameters, result };
}
