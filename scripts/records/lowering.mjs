// Rewrites one file of the runtime, so that asc sees every record as a `u64` and every use of a field as an accessor.

import ts from "typescript";
import { ACCESSORS, INTRINSICS, isRecord, RecordError, WORD } from "./layout.mjs";

/** @import { Layouts, Storage } from "./layout.mjs" */
/** @typedef {{ address: string, storage: Storage }} Place */

/** The accessor for each member of a `Link`, `List` or `Text`. @type {Record<string, string>} */
const LINK_MEMBERS = { isLinked: "isLinked", target: "follow", start: "follow", length: "lengthOf" };

/** @type {Partial<Record<ts.SyntaxKind, string>>} */
const STEPS = { [ts.SyntaxKind.PlusPlusToken]: "+", [ts.SyntaxKind.MinusMinusToken]: "-" };

export class Lowering {
  /** @param {Layouts} layouts */
  constructor(layouts) {
    this.layouts = layouts;
    this.checker = layouts.checker;
  }

  /** Lines keep their numbers, for asc's messages. @param {ts.Node} node @returns {string} */
  lower(node) {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.getText();
    if (ts.isExpression(node)) this.#checkRecord(node);
    const text = this.#rewrite(node) ?? this.#lowerChildren(node);
    return text + "\n".repeat(Math.max(0, node.getText().split("\n").length - text.split("\n").length));
  }

  /** @param {ts.Node} node @returns {string} */
  #lowerChildren(node) {
    const source = node.getSourceFile().text;
    const erased = this.#erasedTypeList(node);
    let text = "";
    let at = ts.isSourceFile(node) ? 0 : node.getStart();
    node.forEachChild((child) => {
      if (erased?.some((item) => item === child)) {
        // With the angle brackets.
        if (child === erased[0]) text += source.slice(at, erased.pos - 1);
        at = erased.end + 1;
      } else {
        text += source.slice(at, child.getStart()) + this.lower(child);
        at = child.end;
      }
    });
    return text + source.slice(at, node.end);
  }

  /** The runtime's own functions are generic only over records. @param {ts.Node} node @returns {ts.NodeArray<ts.Node> | undefined} */
  #erasedTypeList(node) {
    if (ts.isFunctionDeclaration(node)) return node.typeParameters;
    if (!ts.isCallExpression(node)) return undefined;
    return this.layouts.declarationOf(node.expression)?.getSourceFile().isDeclarationFile
      ? undefined
      : node.typeArguments;
  }

  /** @param {ts.Node} node @returns {string | undefined} */
  #rewrite(node) {
    if (isRecord(node) || (ts.isTypeAliasDeclaration(node) && node.typeParameters)) {
      const isExported = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export;
      return `${isExported ? "export " : ""}type ${node.name?.text} = u64;`;
    }
    if (ts.isTypeReferenceNode(node) || ts.isUnionTypeNode(node)) {
      const isSize = ts.isTypeReferenceNode(node) && node.typeName.getText() === "Size";
      return isSize || this.#isAddress(this.checker.getTypeFromTypeNode(node)) ? "u64" : undefined;
    }
    if (node.kind === ts.SyntaxKind.NullKeyword) return "0";
    if (ts.isNonNullExpression(node)) return this.lower(node.expression);
    if (ts.isAsExpression(node) && this.#isAddress(this.checker.getTypeFromTypeNode(node.type))) {
      throw new RecordError(node, "only recordAt makes a record of something else");
    }
    if (ts.isCallExpression(node)) return this.#call(node);
    if (ts.isForOfStatement(node)) return this.#loop(node);
    if (ts.isBinaryExpression(node)) {
      const { kind } = node.operatorToken;
      if (kind < ts.SyntaxKind.FirstAssignment || kind > ts.SyntaxKind.LastAssignment) return undefined;
      return this.#assign(node.left, node.operatorToken.getText().slice(0, -1), () => this.lower(node.right));
    }
    if (ts.isPostfixUnaryExpression(node) || ts.isPrefixUnaryExpression(node)) {
      const step = STEPS[node.operator];
      return step && this.#assign(node.operand, step, () => "1");
    }
    const place = this.#placeOf(node);
    if (place) return place.storage.read?.(place.address) ?? `(${place.address})`;
    if (!ts.isPropertyAccessExpression(node) || !this.layouts.viewOf(this.#typeOf(node.expression))) return undefined;
    const accessor = LINK_MEMBERS[node.name.text];
    if (!accessor) throw new RecordError(node, `a list has no ${node.name.text}`);
    return `${ACCESSORS}.${accessor}(${this.lower(node.expression)})`;
  }

  /** Of a field or an item. @param {ts.Node} node @returns {Place | undefined} */
  #placeOf(node) {
    if (!ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node)) return undefined;
    const type = this.#typeOf(node.expression);
    const view = this.layouts.viewOf(type);
    if (ts.isElementAccessExpression(node)) {
      if (!view) return undefined;
      const storage = this.layouts.itemOf(type, node);
      const first =
        view === "List" ? `${ACCESSORS}.follow(${this.lower(node.expression)})` : this.lower(node.expression);
      return { address: `${first} + ((${this.lower(node.argumentExpression)}) as u64) * ${storage.size}`, storage };
    }
    if (view === "Out") return { address: this.lower(node.expression), storage: WORD };
    if (!this.layouts.recordOf(type)) return undefined;
    const storage = this.layouts.of(type, node).fields.get(node.name.text);
    if (!storage) throw new RecordError(node, `the record has no field ${node.name.text}`);
    return { address: `${this.lower(node.expression)} + ${storage.offset}`, storage };
  }

  /** @param {ts.Node} target @param {string} operator Empty for `=`. @param {() => string} operand @returns {string | undefined} */
  #assign(target, operator, operand) {
    const place = this.#placeOf(target);
    if (!place) {
      const isLink = ts.isPropertyAccessExpression(target) && this.layouts.viewOf(this.#typeOf(target.expression));
      if (isLink) throw new RecordError(target, "links and lists are read-only");
      return undefined;
    }
    const { address, storage } = place;
    if (!storage.read || !storage.write) throw new RecordError(target, "what lies in place cannot be assigned");
    if (operator === "") return storage.write(address, operand());
    if (/\(|\+\+|--/.test(target.getText()))
      throw new RecordError(target, "this would be evaluated twice; name it first");
    return storage.write(address, `${storage.read(address)} ${operator} (${operand()})`);
  }

  /** Of the functions of assembly/runtime/support/records.ts. @param {ts.CallExpression} call @returns {string | undefined} */
  #call(call) {
    if (call.expression.getText() === "offsetof") throw new RecordError(call, "name the field, or use sizeOf");
    const file = this.layouts.declarationOf(call.expression)?.getSourceFile();
    if (!file?.fileName.endsWith("support/records.ts")) return undefined;
    const [argument] = call.arguments;
    const [given] = call.typeArguments ?? [];
    const size = () =>
      this.layouts.of(given ? this.checker.getTypeFromTypeNode(given) : argument && this.#typeOf(argument), call).size;
    switch (call.expression.getText()) {
      case "sizeOf":
        return `${size()}`;
      case "onStack":
        return `${INTRINSICS}.stackAllocate(${size()})`;
      case "behind":
        return `(${this.lower(argument)} + ${size()})`;
      case "addressOfField": {
        const place = this.#placeOf(argument);
        if (!place) throw new RecordError(call, "addressOfField takes a field");
        return `(${place.address})`;
      }
      case "addressOf":
        if (!this.#isAddress(this.#typeOf(argument)))
          throw new RecordError(call, "addressOf takes a record or an array");
        return `(${this.lower(argument)})`;
      default:
        return `((${this.lower(argument)}) as u64)`;
    }
  }

  /** Over a `List`. @param {ts.ForOfStatement} loop @returns {string} */
  #loop(loop) {
    const { size } = this.layouts.itemOf(this.#typeOf(loop.expression), loop);
    const item = /** @type {ts.VariableDeclarationList} */ (loop.initializer).declarations[0].name.getText();
    const [list, rest] = [`__${item}List`, `__${item}Rest`];
    const start = `${list} = ${this.lower(loop.expression)}, ${item} = ${ACCESSORS}.follow(${list})`;
    const count = `${rest} = ${ACCESSORS}.lengthOf(${list}); ${rest} !== 0; ${rest}--`;
    const gap = loop.getSourceFile().text.slice(loop.statement.pos, loop.statement.getStart());
    return `for (let ${start}, ${count}, ${item} += ${size})${gap}${this.lower(loop.statement)}`;
  }

  /** TypeScript would take any record that has the right fields, wherever they lie. @param {ts.Expression} expression */
  #checkRecord(expression) {
    const wanted = this.checker.getContextualType(expression);
    if (!wanted || !this.#isAddress(wanted)) return;
    const given = this.#typeOf(expression);
    if (this.#isAddress(given) && !this.#fits(given, wanted)) {
      const [givenName, wantedName] = [given, wanted].map((type) => this.checker.typeToString(type));
      throw new RecordError(expression, `${givenName} is another record than ${wantedName}`);
    }
  }

  /** @param {ts.Type} given @param {ts.Type} wanted @returns {boolean} */
  #fits(given, wanted) {
    const { layouts } = this;
    if (layouts.viewOf(given) !== layouts.viewOf(wanted)) return false;
    if (layouts.viewOf(given)) {
      const [item, wantedItem] = [given, wanted].map((view) => layouts.argumentOf(view));
      return !item || !wantedItem || layouts.recordOf(item) === layouts.recordOf(wantedItem);
    }
    let record = layouts.recordOf(given);
    while (record && record !== layouts.recordOf(wanted)) record = layouts.baseOf(record);
    return record === layouts.recordOf(wanted);
  }

  /** @param {ts.Type} type @returns {boolean} */
  #isAddress(type) {
    return Boolean(type.flags & ts.TypeFlags.TypeParameter || this.layouts.recordOf(type) || this.layouts.viewOf(type));
  }

  /** @param {ts.Node} node @returns {ts.Type} */
  #typeOf(node) {
    return this.checker.getTypeAtLocation(node);
  }
}
