// Writes a library's header, for C11 and C++.

import { ExternalKind, FunctionType, Module, ValueType } from "../../../frontend/wasm/module/module";
import { KIND_NAMES } from "../../../frontend/wasm/module/wording";
import { HeapType, topOf } from "../../../model/abi/type-bits";
import { Options } from "../../../model/options";
import { ByteWriter } from "../../../support/byte-writer";
import { OutputFile, Patchwork, TEXT_PIECE_BYTES } from "../../patchwork";
import { HEADER_END, headerStart } from "./common";
import { interfaceFunctions } from "./functions";
import { exportSymbols, importMembers, prefixOf } from "./identifiers";

/** `"`, `*`, `?` and `\`: they could end a comment or a name, start a comment, or form a trigraph. */
const ESCAPED: StaticArray<u8> = [0x22, 0x2a, 0x3f, 0x5c];

export function writeHeader(module: Module, options: Options): OutputFile {
  const file = new OutputFile();
  file.append(new HeaderWriter(module, options).write());
  return file;
}

class HeaderWriter {
  private readonly bytes: ByteWriter = new ByteWriter();
  private readonly pieces: Patchwork = new Patchwork();
  private readonly prefix: string;

  constructor(
    private readonly module: Module,
    private readonly options: Options,
  ) {
    this.prefix = prefixOf(options);
  }

  write(): Patchwork {
    this.add(headerStart(prefixOf(this.options), this.options.platform.system, "libraries.md", ""));
    if (this.module.imports.length > 0) this.addImports();
    this.addInterface();
    this.addExports();
    this.add(HEADER_END);
    this.pieces.moveFrom(this.bytes);
    return this.pieces;
  }

  private addImports(): void {
    const module = this.module;
    const members = importMembers(module);
    this.add(`/* Laid out as an array of gyre_import. */\nstruct ${this.prefix}_imports {\n`);
    for (let i = 0; i < members.length; i++) {
      const entry = module.imports[i];
      this.addAround("  /* ", KIND_NAMES[entry.kind], "");
      this.addQuoted(entry.moduleName);
      this.addQuoted(entry.name);
      if (entry.kind === ExternalKind.Function) {
        this.add(" */\n  struct {\n    gyre_status (*callback)(void *, ");
        this.addParameters(module.typeOfFunction(entry.index));
        this.add(");\n    gyre_untyped_callback untyped;\n    void *user;\n    gyre_extern *item;\n");
        this.addAround("  } ", members[i], ";\n");
      } else {
        this.addAround(" */\n  gyre_import ", members[i], ";\n");
      }
    }
    this.add("};\n\n");
  }

  private addInterface(): void {
    const functions = interfaceFunctions(this.options, this.module);
    for (let i = 0; i < functions.length; i++) this.add(functions[i].declaration(this.prefix));
  }

  private addExports(): void {
    const module = this.module;
    const symbols = exportSymbols(module, this.options);
    if (symbols.length > 0)
      this.add("\n/* The exports. A function's results follow its arguments, as pointers. */\n\n");
    for (let i = 0; i < symbols.length; i++) {
      const entry = module.exports[i];
      this.addAround("/* ", KIND_NAMES[entry.kind], "");
      this.addQuoted(entry.name);
      if (entry.kind === ExternalKind.Function) {
        this.addAround(" */\ngyre_status ", symbols[i], "(");
        this.addParameters(module.typeOfFunction(entry.index));
        this.add(");\n");
      } else {
        this.addAround(" */\ngyre_extern *", symbols[i], "(");
        this.addAround("", this.prefix, "_instance *);\n");
      }
    }
  }

  private addParameters(type: FunctionType): void {
    this.addAround("", this.prefix, "_instance *");
    for (let i = 0; i < type.parameters.length; i++) {
      this.addAround(", ", type.parameters[i] === ValueType.V128 ? "const gyre_v128 *" : spell(type.parameters[i]), "");
    }
    for (let i = 0; i < type.results.length; i++) {
      const spelled = spell(type.results[i]);
      this.addAround(", ", spelled, spelled.endsWith("*") ? "*" : " *");
    }
  }

  /** As the text format would: with two hexadecimal digits for each byte that is not plain ASCII. */
  private addQuoted(name: string): void {
    const bytes = String.UTF8.encode(name);
    this.add(' "');
    for (let i = 0; i < bytes.byteLength; i++) {
      const byte = load<u8>(changetype<usize>(bytes) + i);
      if (byte >= 0x20 && byte < 0x7f && !ESCAPED.includes(byte)) {
        this.bytes.byte(byte);
      } else {
        this.add(byte < 0x10 ? "\\0" : "\\");
        this.bytes.digits(byte, 16);
      }
    }
    this.add('"');
  }

  /** A joined string would stay until the link is over, and there may be millions. */
  private addAround(before: string, middle: string, after: string): void {
    this.add(before);
    this.add(middle);
    this.add(after);
  }

  private add(ascii: string): void {
    if (this.bytes.length >= TEXT_PIECE_BYTES) this.pieces.moveFrom(this.bytes);
    String.UTF8.encodeUnsafe(changetype<usize>(ascii), ascii.length, this.bytes.extend(ascii.length));
  }
}

function spell(type: ValueType): string {
  switch (type) {
    case ValueType.I32:
      return "int32_t";
    case ValueType.I64:
      return "int64_t";
    case ValueType.F32:
      return "float";
    case ValueType.F64:
      return "double";
    case ValueType.V128:
      return "gyre_v128";
    default:
      return topOf(type) === HeapType.Func ? "gyre_funcref" : "void *";
  }
}
