// Decorators on top-level functions are not TypeScript, so Gyre writes them as tags in doc comments, and this asc
// transform applies them. NAME is an interface of the WIT package and a canonical ABI name: `compiler#compile`.
//
//   @inline                 inlines the function everywhere
//   @witExport NAME         exports it as NAME
//   @witPostReturn NAME     exports it as the clean-up after NAME; a function may carry several
//   @witImport NAME         binds a `declare function` to one of the canonical built-ins of a resource

import { Node, NodeKind } from "assemblyscript";
import binaryen from "assemblyscript/binaryen";
import { Transform } from "assemblyscript/transform";

/** @import { FunctionDeclaration, Parser, Source } from "assemblyscript" */
/** @typedef {Parameters<NonNullable<Transform["afterCompile"]>>[0]} BinaryenModule */

const WIT_PACKAGE = "gyre:compiler";
const WIT_VERSION = "0.1.0";

/** @param {string} name @returns {[string, string]} The interface's full name, and the name inside it. */
function qualify(name) {
  const [witInterface, item] = name.split("#");
  return [`${WIT_PACKAGE}/${witInterface}@${WIT_VERSION}`, item];
}

/** @param {Source} source @param {FunctionDeclaration} declaration @returns {string} */
function docComment(source, declaration) {
  const before = source.text.slice(0, declaration.range.start).trimEnd();
  return before.endsWith("*/") ? before.slice(before.lastIndexOf("/*")) : "";
}

/** @param {FunctionDeclaration} declaration @param {string} name @param {string[]} strings */
function decorate(declaration, name, strings) {
  const { range } = declaration;
  const literals = strings.map((text) => Node.createStringLiteralExpression(text, range));
  const decorator = Node.createDecorator(Node.createIdentifierExpression(name, range), literals, range);
  declaration.decorators = [...(declaration.decorators ?? []), decorator];
}

export class DocTagTransform extends Transform {
  /** The canonical names of each tagged export. @type {Map<string, string[]>} */
  #canonicalNames = new Map();

  /** @param {Parser} parser */
  afterParse(parser) {
    for (const source of parser.sources.filter((source) => !source.isLibrary)) {
      for (const statement of source.statements) {
        if (statement.kind !== NodeKind.FunctionDeclaration) continue;
        const declaration = /** @type {FunctionDeclaration} */ (statement);
        this.#applyTags(declaration, docComment(source, declaration));
      }
    }
  }

  /** @param {BinaryenModule} module */
  afterCompile(module) {
    for (const [name, canonicalNames] of this.#canonicalNames) {
      const exported = module.getExport(name);
      if (!exported) continue;
      const internalName = binaryen.getExportInfo(exported).value;
      module.removeExport(name);
      for (const canonicalName of canonicalNames) module.addFunctionExport(internalName, canonicalName);
    }
  }

  /** @param {FunctionDeclaration} declaration @param {string} comment */
  #applyTags(declaration, comment) {
    if (/\s@inline\b/.test(comment)) decorate(declaration, "inline", []);
    const exportNames = [];
    for (const [, tag, name] of comment.matchAll(/@wit(Export|PostReturn|Import) (\S+)/g)) {
      const [witInterface, item] = qualify(name);
      if (tag === "Import") decorate(declaration, "external", [`[export]${witInterface}`, item]);
      else exportNames.push(`${tag === "PostReturn" ? "cabi_post_" : ""}${witInterface}#${item}`);
    }
    if (exportNames.length > 0) this.#canonicalNames.set(declaration.name.text, exportNames);
  }
}
