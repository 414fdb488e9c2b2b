// Writes the compiler's side of the canonical ABI: for each function of the WIT, an export that lifts the arguments,
// makes one call, and lowers the result or the pending failure.
//
// A resource is the class of its name in assembly/entry/component/resources.ts. A method of the WIT calls the class's
// of the same name, or reads its property if it has no parameter and cannot fail. A `list<u8>` comes as its start and
// size, a `u32` as an `i32`, and a record goes out from any object with its fields. Tags on the functions of that folder
// say the rest, with a NAME like `compile` or `compilation.raw-layout`:
//
//   @witImplements NAME   serves NAME, with the resource as its first parameter if that is a method
//   @witPostReturn NAME   runs once the host has read the result of NAME

import { BuildError } from "./errors.mjs";
import { fromRoot, readTree } from "./files.mjs";
import { camelCase, layoutOf, refuseType } from "./wit.mjs";

/** @import { Description, Signature, Type } from "../host/bindings/description.js" */
/** @typedef {{ declarations: string[], operands: string[] }} Lifted */

const FOLDER = "assembly/entry/component";
/** @type {Record<string, string>} */
const SCALARS = { bool: "bool", u32: "u32", s32: "i32", u64: "u64" };

const className = (/** @type {string} */ name) => camelCase(`-${name}`);
const shortName = (/** @type {Signature} */ { abiName }) => abiName.replace("[method]", "");

/** The records of the WIT as classes, for results that the compiler does not have at hand. @param {Description} wit */
export function recordClasses({ types }) {
  /** @param {Type} type @returns {string} */
  const fieldType = (type) => {
    if (typeof type === "string") return SCALARS[type] ?? (types[type]?.kind === "enum" ? "i32" : className(type));
    if (type.kind === "option" && type.of === "u32") return "i32";
    if (type.kind !== "list") return refuseType(type);
    return type.of === "u8" ? "ArrayBuffer" : `${fieldType(type.of)}[]`;
  };
  const classes = Object.entries(types).flatMap(([name, type]) => {
    if (type.kind !== "record") return [];
    const fields = type.fields.map((field) => {
      const declared = field.type === "string" ? "string" : fieldType(field.type);
      return /^[iu]\d+$/.test(declared) ? `  ${field.name}: ${declared} = 0;\n` : `  ${field.name}!: ${declared};\n`;
    });
    return `export class ${className(name)} {\n${fields.join("")}}\n`;
  });
  return classes.join("\n");
}

/** @param {Description} wit @returns {string} */
export function componentExports(wit) {
  return new ExportWriter(wit).write();
}

class ExportWriter {
  /** The tagged functions, by tag and NAME. @type {Map<string, string>} */
  #tagged = new Map();
  #imports = [
    'import { hasFailed, NOWHERE } from "../../assembly/support/failure";',
    ...["calls", "resources", "values"].map((name) => `import * as ${name} from "../../${FOLDER}/${name}";`),
  ];
  #resultBytes = 0;

  /** @param {Description} wit */
  constructor(wit) {
    this.wit = wit;
    const names = wit.interfaces.flatMap(({ functions }) => functions.map(shortName));
    for (const [file, content] of Object.entries(readTree(fromRoot(FOLDER)))) {
      for (const [, comment, owner] of `${content}`.matchAll(/\/\*\*((?:(?!\*\/).)*)\*\/\s*export function (\w+)/gs)) {
        const tags = [...comment.matchAll(/@wit(Implements|PostReturn) (\S+)/g)];
        if (tags.length > 0) this.#imports.push(`import { ${owner} } from "../../${FOLDER}/${file.slice(0, -3)}";`);
        for (const [tag, kind, name] of tags) {
          if (!names.includes(name)) throw new BuildError(`${FOLDER}/${file}: ${tag} names nothing in the WIT`);
          this.#tagged.set(`${kind} ${name}`, owner);
        }
      }
    }
  }

  /** @returns {string} */
  write() {
    const exports = this.wit.interfaces.flatMap(({ fullName, functions }) =>
      functions.flatMap((signature) => [
        signature.name === "constructor" ? this.#resource(fullName, signature) : this.#call(fullName, signature),
        ...this.#postReturn(fullName, signature),
      ]),
    );
    const conclude = definition("function conclude(payload: usize): usize", [
      "const failure = calls.end();",
      "store<bool>(RESULT, failure !== null);",
      ...block("if (failure)", this.#lower("failure", "failure", "payload", 0)),
      "return RESULT;",
    ]);
    const result = `const RESULT: usize = memory.data(${this.#resultBytes}, 8);\n`;
    return [...this.#imports, "", result, conclude, ...exports].join("\n");
  }

  /** @param {string} owner @param {Signature} signature @returns {string} */
  #resource(owner, { abiName, resource = "", parameters }) {
    const { declarations, operands } = liftAll(parameters);
    const name = className(resource);
    return [
      `/** @witImport [export]${owner} [resource-new]${resource} */`,
      `declare function new${name}Handle(resource: usize): u32;\n`,
      exported(`${owner}#${abiName}`, `create${name}(${declarations.join(", ")}): u32`, [
        `return new${name}Handle(calls.retain(new resources.${name}(${operands.join(", ")})));`,
      ]),
      exported(`${owner}#[dtor]${resource}`, `drop${name}(resource: usize): void`, ["calls.release(resource);"]),
    ].join("\n");
  }

  /** @param {string} owner @param {Signature} signature @returns {string} */
  #call(owner, signature) {
    const { abiName, resource, name, parameters, result } = signature;
    const { declarations, operands } = liftAll(parameters.slice(resource ? 1 : 0));
    if (resource) declarations.unshift(`self: resources.${className(resource)}`);
    const implementation = this.#tagged.get(`Implements ${shortName(signature)}`);
    if (!implementation && !resource) throw new BuildError(`${FOLDER}: no function has @witImplements ${abiName}`);
    const mayFail = typeof result !== "string" && result.kind === "result";
    const call = implementation
      ? `${implementation}(${[...(resource ? ["self"] : []), ...operands].join(", ")})`
      : `self.${name}${mayFail || operands.length > 0 ? `(${operands.join(", ")})` : ""}`;
    const head = `call${className(shortName(signature))}(${declarations.join(", ")})`;
    const finish = (/** @type {string} */ type, /** @type {string[]} */ body) =>
      exported(`${owner}#${abiName}`, `${head}: ${type}`, body);
    if (!mayFail && operands.length > 0) return refuseType(result);
    if (typeof result === "string" && result in SCALARS) return finish(SCALARS[result], [`return ${call};`]);

    this.#resultBytes = Math.max(this.#resultBytes, layoutOf(result, this.wit).size);
    const keep = `const result = ${call};`;
    if (!mayFail) return finish("usize", [keep, ...this.#lower(result, "result", "RESULT", 0), "return RESULT;"]);
    if (result.error !== "failure") return refuseType(result);
    const payload = `RESULT + ${result.offset}`;
    const work =
      result.ok === "_"
        ? [`${call};`]
        : [keep, ...block("if (!hasFailed())", this.#lower(result.ok, "result", payload, 0))];
    return finish("usize", [
      ...(resource ? block("if (calls.begin(self))", work) : work),
      `return conclude(${payload});`,
    ]);
  }

  /** @param {string} owner @param {Signature} signature @returns {string[]} */
  #postReturn(owner, signature) {
    const cleanUp = this.#tagged.get(`PostReturn ${shortName(signature)}`);
    const head = `after${className(shortName(signature))}(_result: usize): void`;
    return cleanUp ? [exported(`cabi_post_${owner}#${signature.abiName}`, head, [`${cleanUp}();`])] : [];
  }

  /**
   * The statements that store a value.
   * @param {Type} named @param {string} value @param {string} address @param {number} depth Of enclosing lists.
   * @returns {string[]}
   */
  #lower(named, value, address, depth) {
    const type = (typeof named === "string" && this.wit.types[named]) || named;
    if (type === "string") return [`values.lowerList(${address}, ${value}, 1);`];
    if (typeof type === "string") return [`store<${SCALARS[type] ?? refuseType(type)}>(${address}, ${value});`];
    if (type.kind === "enum") return [`store<u8>(${address}, ${value} as u8);`];
    if (type.kind === "record") {
      return type.fields.flatMap((field) =>
        this.#lower(field.type, `${value}.${field.name}`, `${address} + ${field.offset}`, depth),
      );
    }
    if (type.kind === "option" && type.of === "u32") {
      const present = this.#lower(type.of, value, `${address} + ${type.offset}`, depth);
      return [`store<bool>(${address}, ${value} !== NOWHERE);`, ...present];
    }
    if (type.kind !== "list") return refuseType(type);
    if (type.of === "u8" || type.of === "u32") return [`values.lowerList(${address}, ${value}, ${type.stride});`];
    const [list, index] = [`list${depth}`, `i${depth}`];
    const place = `changetype<usize>(${list}) + ${index} * ${type.stride}`;
    const element = this.#lower(type.of, `${value}[${index}]`, place, depth + 1);
    return block("", [
      `const ${list} = new ArrayBuffer(${value}.length * ${type.stride});`,
      ...block(`for (let ${index} = 0; ${index} < ${value}.length; ${index}++)`, element),
      `values.lowerList(${address}, ${list}, ${type.stride});`,
    ]);
  }
}

/** @param {Type[]} parameters @returns {Lifted} */
function liftAll(parameters) {
  const lifted = parameters.map((type, i) => lift(type, `p${i}`));
  return {
    declarations: lifted.flatMap(({ declarations }) => declarations),
    operands: lifted.flatMap(({ operands }) => operands),
  };
}

/** @param {Type} type @param {string} name @returns {Lifted} */
function lift(type, name) {
  const declarations = [`${name}: usize`, `${name}Size: i32`];
  if (type === "string") return { declarations, operands: [`String.UTF8.decodeUnsafe(${name}, ${name}Size)`] };
  if (typeof type === "string") {
    const operand = type === "u32" ? `values.liftCount(${name})` : name;
    return { declarations: [`${name}: ${SCALARS[type] ?? refuseType(type)}`], operands: [operand] };
  }
  if (type.kind === "list" && type.of === "u8") return { declarations, operands: [name, `${name}Size`] };
  if (type.kind === "borrow") {
    return { declarations: [`${name}: resources.${className(type.of)}`], operands: [`calls.borrow(${name})`] };
  }
  if (type.kind !== "option" || type.of !== "string") return refuseType(type);
  const text = lift(type.of, name);
  return {
    declarations: [`${name}IsSome: bool`, ...declarations],
    operands: [`${name}IsSome ? ${text.operands} : null`],
  };
}

/** @param {string} head @param {string[]} body @returns {string[]} */
function block(head, body) {
  return [`${head} {`.trimStart(), ...body.map((line) => `  ${line}`), "}"];
}

/** @param {string} head @param {string[]} body @returns {string} */
function definition(head, body) {
  return `${block(head, body).join("\n")}\n`;
}

/** @param {string} name @param {string} head @param {string[]} body @returns {string} */
function exported(name, head, body) {
  return `/** @witExport ${name} */\n${definition(`export function ${head}`, body)}`;
}
