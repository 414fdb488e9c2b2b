// Where the fields of a record lie, by the rule that asc follows for `offsetof`, and how each is read and written.

import ts from "typescript";

/**
 * How a value is kept in memory. One that lies in place, such as a `List`, has no `read`: its address stands for it.
 * @typedef {object} Storage
 * @property {number} size
 * @property {number} alignment
 * @property {(address: string) => string} [read]
 * @property {(address: string, value: string) => string} [write]
 */
/** @typedef {{ size: number, alignment: number, fields: Map<string, Storage & { offset: number }> }} Layout */

// The names under which lowered code imports assembly/runtime/support/accessors.ts and the intrinsics.
export const ACCESSORS = "__accessors";
export const INTRINSICS = "__intrinsics";

/** A mistake in the use of records. */
export class RecordError extends Error {
  /** @param {ts.Node} node @param {string} problem @param {number} position */
  constructor(node, problem, position = node.getStart()) {
    const file = node.getSourceFile();
    super(`${file.fileName}:${file.getLineAndCharacterOfPosition(position).line + 1}: ${problem}`);
  }
}

/** @param {number} bits @param {(loaded: string) => string} [decode] @param {(value: string) => string} [encode] @returns {Storage} */
function scalar(bits, decode = (loaded) => loaded, encode = (value) => value) {
  const setter = bits < 32 ? `${ACCESSORS}.setU` : `${INTRINSICS}.store`;
  return {
    size: bits / 8,
    alignment: bits / 8,
    read: (address) => decode(`(${INTRINSICS}.load${bits}(${address}) as u${bits})`),
    write: (address, value) => `${setter}${bits}(${address}, ${encode(value)})`,
  };
}

/** @param {number} bits @returns {Storage} */
function flag(bits) {
  return scalar(
    bits,
    (loaded) => `(${loaded} !== 0)`,
    (value) => `u${bits}(bool(${value}))`,
  );
}

export const WORD = scalar(64);

/** By the name of the field's type. @type {Record<string, Storage>} */
const STORAGE = {
  u8: scalar(8),
  u16: scalar(16),
  u32: scalar(32),
  i32: scalar(32, (loaded) => `(${loaded} as i32)`),
  u64: WORD,
  i64: scalar(64, (loaded) => `(${loaded} as i64)`),
  f64: scalar(
    64,
    (loaded) => `reinterpret<f64>(${loaded})`,
    (value) => `reinterpret<u64>((${value}) as f64)`,
  ),
  ShortFlag: flag(16),
  Flag: flag(32),
  WideFlag: flag(64),
  Ref: WORD,
  OptionalRef: WORD,
  Link: { size: 4, alignment: 4 },
  List: { size: 8, alignment: 8 },
  Text: { size: 8, alignment: 8 },
};

/** The items of the arrays that hold no records. @type {Record<string, Storage>} */
const ITEMS = { Refs: WORD, Words: WORD, HalfWords: STORAGE.u32 };

/** @type {Partial<Record<ts.SyntaxKind, (left: number, right: number) => number>>} */
const COUNT_OPERATORS = {
  [ts.SyntaxKind.PlusToken]: (left, right) => left + right,
  [ts.SyntaxKind.AsteriskToken]: (left, right) => left * right,
  [ts.SyntaxKind.LessThanLessThanToken]: (left, right) => left * 2 ** right,
};

export class Layouts {
  /** @type {Map<ts.ClassDeclaration, Layout>} */
  #known = new Map();

  /** @param {ts.TypeChecker} checker */
  constructor(checker) {
    this.checker = checker;
  }

  /** @param {ts.Type} type @returns {ts.ClassDeclaration | undefined} */
  recordOf(type) {
    return type
      .getNonNullableType()
      .getSymbol()
      ?.declarations?.find((node) => isRecord(node));
  }

  /** The name of one of the interfaces of model/abi/record.ts. @param {ts.Type} type @returns {string | undefined} */
  viewOf(type) {
    const declaration = type.getNonNullableType().getSymbol()?.declarations?.[0];
    const isView = declaration && ts.isInterfaceDeclaration(declaration);
    return isView && declaration.getSourceFile().fileName.endsWith("abi/record.ts") ? declaration.name.text : undefined;
  }

  /** What a view holds or leads to. @param {ts.Type} view @returns {ts.Type | undefined} */
  argumentOf(view) {
    return this.checker.getTypeArguments(/** @type {ts.TypeReference} */ (view.getNonNullableType()))[0];
  }

  /** @param {ts.ClassDeclaration} record @returns {ts.ClassDeclaration | undefined} */
  baseOf(record) {
    const base = record.heritageClauses?.[0].types[0];
    return base && this.recordOf(this.checker.getTypeAtLocation(base));
  }

  /** @param {ts.Type | undefined} type @param {ts.Node} place Is blamed if that is no record. @returns {Layout} */
  of(type, place) {
    const record = type && this.recordOf(type);
    if (!record) throw new RecordError(place, "a record is needed here");
    return this.#layOut(record);
  }

  /** @param {ts.Type} array @param {ts.Node} place @returns {Storage} */
  itemOf(array, place) {
    return ITEMS[this.viewOf(array) ?? ""] ?? this.of(this.argumentOf(array), place);
  }

  /** @param {ts.ClassDeclaration} record @returns {Layout} */
  #layOut(record) {
    const known = this.#known.get(record);
    if (known) return known;
    const base = this.baseOf(record);
    const start = base ? this.#layOut(base) : { size: 0, alignment: 1, fields: new Map() };
    const layout = { ...start, fields: new Map(start.fields) };
    for (const member of record.members) {
      if (!ts.isPropertyDeclaration(member) || !member.type) throw new RecordError(member, "a record has only fields");
      const storage = this.#storageOf(member.type);
      const offset = Math.ceil(layout.size / storage.alignment) * storage.alignment;
      layout.fields.set(member.name.getText(), { ...storage, offset });
      layout.size = offset + storage.size;
      layout.alignment = Math.max(layout.alignment, storage.alignment);
    }
    this.#known.set(record, layout);
    return layout;
  }

  /** Goes by how the type is written, since all integers are one type to TypeScript. @param {ts.TypeNode} node @returns {Storage} */
  #storageOf(node) {
    if (ts.isTypeReferenceNode(node)) {
      const name = node.typeName.getText();
      const [first, second] = node.typeArguments ?? [];
      if (Object.hasOwn(STORAGE, name)) return STORAGE[name];
      if (name === "Bytes") return { size: first ? this.#count(first) : 0, alignment: 1 };
      if (name === "Inline") {
        const type = this.checker.getTypeFromTypeNode(first);
        const isArray = this.viewOf(type) !== undefined;
        const { size, alignment } = isArray ? this.itemOf(type, node) : this.of(type, node);
        return { size: size * (second ? this.#count(second) : Number(!isArray)), alignment };
      }
      const declaration = this.declarationOf(node.typeName);
      if (declaration && ts.isEnumDeclaration(declaration)) return STORAGE.i32;
      if (declaration && ts.isTypeAliasDeclaration(declaration)) return this.#storageOf(declaration.type);
    }
    throw new RecordError(node, `a field cannot be a ${node.getText()}; see model/abi/record.ts`);
  }

  /** A literal, or `typeof` a constant. @param {ts.Node} node @returns {number} */
  #count(node) {
    if (ts.isLiteralTypeNode(node)) return this.#count(node.literal);
    if (ts.isTypeQueryNode(node)) return this.#count(node.exprName);
    if (ts.isNumericLiteral(node)) return Number(node.text);
    const operator = ts.isBinaryExpression(node) && COUNT_OPERATORS[node.operatorToken.kind];
    if (operator) return operator(this.#count(node.left), this.#count(node.right));
    const constant = this.declarationOf(node);
    if (constant && ts.isVariableDeclaration(constant) && constant.initializer)
      return this.#count(constant.initializer);
    throw new RecordError(node, "a count may use only numbers, constants, +, * and <<");
  }

  /** Behind any imports. @param {ts.Node} name @returns {ts.Declaration | undefined} */
  declarationOf(name) {
    const symbol = this.checker.getSymbolAtLocation(name);
    return (symbol && symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol)
      ?.declarations?.[0];
  }
}

/** @param {ts.Node} node @returns {node is ts.ClassDeclaration} */
export function isRecord(node) {
  return ts.isClassDeclaration(node) && (ts.getDecorators(node) ?? []).some((tag) => tag.getText() === "@unmanaged");
}
