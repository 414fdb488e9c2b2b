// Decorators on top-level functions and constants are not TypeScript, so Gyre writes them as tags in doc comments, and this asc
// transform applies them. The last two are for the sources that component-exports.mjs writes.
//
//   @inline                  inlines the function everywhere
//   @lazy                    gives a constant its place in memory where it is first used, and none if it never is
//   @witExport NAME          exports it as NAME, which is no identifier
//   @witImport MODULE NAME   binds a `declare function` to that import

import { Node, NodeKind } from "assemblyscript";
import binaryen from "assemblyscript/binaryen";
import { Transform } from "assemblyscript/transform";
import { demandPatchSite } from "./patch.mjs";

/** @import { DeclarationStatement, FunctionDeclaration, Parser, Source, Statement, VariableStatement } from "assemblyscript" */
/** @typedef {Parameters<NonNullable<Transform["afterCompile"]>>[0]} BinaryenModule */

/** @param {Source} source @param {Statement} statement @returns {string} */
function docComment(source, statement) {
  const before = source.text.slice(0, statement.range.start).trimEnd();
  return before.endsWith("*/") ? before.slice(before.lastIndexOf("/*")) : "";
}

/** @param {DeclarationStatement} declaration @param {string} name @param {string[]} strings */
function decorate(declaration, name, strings) {
  const { range } = declaration;
  const literals = strings.map((text) => Node.createStringLiteralExpression(text, range));
  const decorator = Node.createDecorator(Node.createIdentifierExpression(name, range), literals, range);
  declaration.decorators = [...(declaration.decorators ?? []), decorator];
}

export class DocTagTransform extends Transform {
  /** The canonical name of each tagged export. @type {Map<string, string>} */
  #canonicalNames = new Map();

  /** @param {Parser} parser */
  afterParse(parser) {
    for (const source of parser.sources.filter((source) => !source.isLibrary)) {
      for (const statement of source.statements) {
        if (statement.kind === NodeKind.Variable && /\s@lazy\b/.test(docComment(source, statement)))
          decorate(/** @type {VariableStatement} */ (statement).declarations[0], "lazy", []);
        if (statement.kind !== NodeKind.FunctionDeclaration) continue;
        const declaration = /** @type {FunctionDeclaration} */ (statement);
        this.#applyTags(declaration, docComment(source, declaration));
      }
    }
  }

  /** @param {BinaryenModule} module */
  afterCompile(module) {
    for (const [name, canonicalName] of this.#canonicalNames) {
      const exported = module.getExport(name);
      demandPatchSite(exported, "asc's module", `export ${name}`);
      const internalName = binaryen.getExportInfo(exported).value;
      module.removeExport(name);
      module.addFunctionExport(internalName, canonicalName);
    }
  }

  /** @param {FunctionDeclaration} declaration @param {string} comment */
  #applyTags(declaration, comment) {
    if (/\s@inline\b/.test(comment)) decorate(declaration, "inline", []);
    const [, ...imported] = /@witImport (\S+) (\S+)/.exec(comment) ?? [];
    if (imported.length > 0) decorate(declaration, "external", imported);
    const [, exported] = /@witExport (\S+)/.exec(comment) ?? [];
    if (exported) this.#canonicalNames.set(declaration.name.text, exported);
  }
}
