// Reads the table of WASI 0.2 into types that a component's imports can be compared with.

import { identityOf } from "../../frontend/component/abi/glue";
import { METHOD_PREFIX } from "../../frontend/component/decode/names";
import { Instances, RuntimeResource } from "../../frontend/component/instantiate/items";
import { primitive, Type, TypeKind } from "../../frontend/component/types/type";
import { TYPE_NAMES } from "../../frontend/component/types/wording";
import { WASI_ROWS } from "../../model/wasi-interfaces";

export class WasiFunction {
  constructor(
    readonly type: Type,
    /** Of the runtime. */
    readonly exportName: string,
  ) {}
}

export class WasiInterface {
  readonly types: Map<string, Type> = new Map<string, Type>();
  readonly functions: Map<string, WasiFunction> = new Map<string, WasiFunction>();
}

/** By PACKAGE/NAME. `destructor` is the runtime's function for all of its resources. */
export function readWasiInterfaces(instances: Instances, destructor: i32): Map<string, WasiInterface> {
  const interfaces = new Map<string, WasiInterface>();
  const reader = new TypeText();
  let current = new WasiInterface();
  let resource = "";
  for (let i = 0; i < WASI_ROWS.length; i++) {
    const columns = WASI_ROWS[i].split(" ");
    const name = columns[1];
    if (columns[0] === "interface") {
      current = new WasiInterface();
      interfaces.set(name, current);
    } else if (columns[0] === "resource") {
      resource = name;
      current.types.set(name, new RuntimeResource(instances.nextResourceNumber(), null, null, destructor));
    } else if (columns[0] === "use") {
      current.types.set(name, interfaces.get(columns[2]).types.get(name));
    } else if (columns[0] === "type") {
      current.types.set(name, reader.open(columns[2], current).type()!);
    } else {
      const isMethod = columns[0] === "method";
      const rest = columns[2].slice(1);
      const signature = isMethod ? `self:borrow<${resource}>${rest.startsWith(")") ? "" : ","}${rest}` : rest;
      const type = reader.open(signature, current).signature();
      current.functions.set(
        isMethod ? `${METHOD_PREFIX}${resource}.${name}` : name,
        new WasiFunction(type, columns[3]),
      );
    }
  }
  return interfaces;
}

const PUNCTUATION: string = "<>,:)";
/** From `TypeKind.Record` on. */
const CONSTRUCTOR_WORDS: StaticArray<string> = [
  "record",
  "variant",
  "list",
  "",
  "",
  "tuple",
  "flags",
  "enum",
  "option",
  "result",
  "own",
  "borrow",
];

/** The table is Gyre's own and shallow, so this may recurse and need not check it. */
class TypeText {
  private text: string = "";
  private cursor: i32 = 0;
  private names: Map<string, Type> = new Map<string, Type>();
  /** Equal types are one object, and so share their code. */
  private readonly interned: Map<string, Type> = new Map<string, Type>();

  open(text: string, scope: WasiInterface): TypeText {
    this.text = text;
    this.cursor = 0;
    this.names = scope.types;
    return this;
  }

  /** From behind its first parenthesis. */
  signature(): Type {
    const parameters = this.members(TypeKind.Parameters, ")");
    return Type.of(TypeKind.Function, [parameters, this.accept("->") ? this.type() : null]);
  }

  type(): Type | null {
    const word = this.word();
    if (this.accept("<")) return this.members((TypeKind.Record + CONSTRUCTOR_WORDS.indexOf(word)) as TypeKind, ">");
    if (word === "_") return null;
    return this.names.has(word) ? this.names.get(word) : primitive(TYPE_NAMES.indexOf(word) as TypeKind);
  }

  private members(kind: TypeKind, closing: string): Type {
    const isRecord = kind === TypeKind.Record || kind === TypeKind.Parameters;
    const hasLabels = isRecord || kind === TypeKind.Variant || kind === TypeKind.Enum || kind === TypeKind.Flags;
    const labels: string[] = [];
    const children: (Type | null)[] = [];
    if (kind === TypeKind.Option) children.push(null);
    while (!this.accept(closing)) {
      if (hasLabels) labels.push(this.word());
      if (kind !== TypeKind.Flags) children.push(!hasLabels || this.accept(":") ? this.type() : null);
      this.accept(",");
    }
    let key = `${kind} ${labels.join(",")}`;
    for (let i = 0; i < children.length; i++) key += ` ${identityOf(children[i])}`;
    if (!this.interned.has(key)) this.interned.set(key, Type.of(kind, children, labels));
    return this.interned.get(key);
  }

  private word(): string {
    const start = this.cursor;
    while (this.cursor < this.text.length && !PUNCTUATION.includes(this.text.charAt(this.cursor))) this.cursor++;
    return this.text.slice(start, this.cursor);
  }

  private accept(token: string): bool {
    const isNext = this.text.substr(this.cursor, token.length) === token;
    if (isNext) this.cursor += token.length;
    return isNext;
  }
}
