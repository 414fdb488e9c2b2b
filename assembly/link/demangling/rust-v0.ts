// Rust's scheme v0, from "v0 Symbol Format" in the rustc book. A name that is not ASCII stays in Punycode.

import { unset } from "../../support/arena";
import { ByteWriter } from "../../support/byte-writer";
import { isDigit, isLetter, LOWER_CASE_BIT } from "../../support/text/ascii";
import { code, hexadecimalDigit, Scanner } from "./scanner";

/** By letter, from `a`. */
// biome-ignore format: a row for each half of the alphabet
const BASIC_TYPES: string[] = [
  "i8", "bool", "char", "f64", "str", "f32", "", "u8", "isize", "usize", "", "i32", "u32",
  "i128", "u128", "_", "", "", "i16", "u16", "()", "...", "", "i64", "u64", "!",
];
const LETTER_COUNT: u64 = 26;

const enum Part {
  ValuePath,
  TypePath,
  /** Its list of generic arguments stays open, for the associated types. */
  TraitPath,
  Type,
  Constant,
}

export class RustV0 {
  private out: ByteWriter = unset<ByteWriter>();
  /** References count from here. */
  private start: usize = 0;
  private boundLifetimes: u64 = 0;
  private hasOpenArguments: bool = false;

  constructor(private readonly scanner: Scanner) {}

  /** The scanner stands behind `_R`. */
  writeName(out: ByteWriter): void {
    const scanner = this.scanner;
    this.out = out;
    this.start = scanner.at;
    this.boundLifetimes = 0;
    this.write(Part.ValuePath);
    // The crate that has instantiated it.
    if (!scanner.isComplete) this.skipPath();
    this.out = unset<ByteWriter>();
  }

  private write(part: Part): void {
    const scanner = this.scanner;
    if (!scanner.enter()) return;
    if (scanner.takes("B")) this.writeAgain(part);
    else if (part === Part.Type) this.writeType();
    else if (part === Part.Constant) this.writeConstant();
    else this.writePath(part);
    scanner.leave();
  }

  private writeAgain(part: Part): void {
    const scanner = this.scanner;
    const offset = this.base62();
    const onward = scanner.at;
    if (offset >= ((onward - this.start) as u64)) scanner.hasFailed = true;
    else scanner.at = this.start + (offset as usize);
    this.write(part);
    scanner.at = onward;
  }

  private skipPath(): void {
    const length = this.out.length;
    this.write(Part.TypePath);
    this.out.length = length;
  }

  private writePath(part: Part): void {
    const out = this.out;
    const tag = this.scanner.next();
    const inner = part === Part.TraitPath ? Part.TypePath : part;
    if (tag === code("C")) {
      this.optionalNumber("s");
      this.writeIdentifier();
    } else if (tag === code("N")) {
      this.writeNested(inner);
    } else if (tag === code("M") || tag === code("X") || tag === code("Y")) {
      if (tag !== code("Y")) {
        this.optionalNumber("s");
        this.skipPath();
      }
      this.writeAfter("<", Part.Type);
      if (tag !== code("M")) this.writeAfter(" as ", Part.TypePath);
      out.ascii(">");
    } else if (tag === code("I")) {
      this.write(inner);
      out.ascii(part === Part.ValuePath ? "::<" : "<");
      this.writeArguments();
      if (part !== Part.TraitPath) out.ascii(">");
    } else {
      this.scanner.hasFailed = true;
    }
    this.hasOpenArguments = tag === code("I") && part === Part.TraitPath;
  }

  private writeNested(part: Part): void {
    const out = this.out;
    const space = this.scanner.next();
    if (!isLetter(space)) this.scanner.hasFailed = true;
    this.write(part);
    const ordinal = this.optionalNumber("s");
    const isNamed = this.scanner.peek() !== code("0");
    if (space & LOWER_CASE_BIT) {
      if (isNamed) out.ascii("::");
      this.writeIdentifier();
      return;
    }
    out.ascii(
      space === code("C") ? "::{closure" : space === code("S") ? "::{shim" : `::{${String.fromCharCode(space)}`,
    );
    if (isNamed) out.ascii(":");
    this.writeIdentifier();
    out.ascii("#");
    out.digits(ordinal, 10);
    out.ascii("}");
  }

  private writeArguments(): void {
    const scanner = this.scanner;
    for (let i = 0; scanner.hasItem(); i++) {
      if (i > 0) this.out.ascii(", ");
      if (scanner.takes("L")) this.writeLifetime(this.base62());
      else this.write(scanner.takes("K") ? Part.Constant : Part.Type);
    }
  }

  private writeType(): void {
    const scanner = this.scanner;
    const out = this.out;
    const letter = scanner.peek() - code("a");
    if ((letter as u32) < (BASIC_TYPES.length as u32) && BASIC_TYPES[letter] !== "") {
      scanner.next();
      out.ascii(BASIC_TYPES[letter]);
    } else if (scanner.peek() === code("R") || scanner.peek() === code("Q")) {
      const isMutable = scanner.next() === code("Q");
      const lifetime = scanner.takes("L") ? this.base62() : 0;
      out.ascii("&");
      if (lifetime !== 0) this.writeLifetime(lifetime);
      if (lifetime !== 0) out.ascii(" ");
      this.writeAfter(isMutable ? "mut " : "", Part.Type);
    } else if (scanner.peek() === code("P") || scanner.peek() === code("O")) {
      this.writeAfter(scanner.next() === code("P") ? "*const " : "*mut ", Part.Type);
    } else if (scanner.peek() === code("A") || scanner.peek() === code("S")) {
      const hasLength = scanner.next() === code("A");
      this.writeAfter("[", Part.Type);
      if (hasLength) this.writeAfter("; ", Part.Constant);
      out.ascii("]");
    } else if (scanner.takes("T")) {
      out.ascii(this.writeTypes() === 1 ? ",)" : ")");
    } else if (scanner.takes("F")) {
      this.writeSignature();
    } else if (scanner.takes("D")) {
      this.writeTraits();
    } else {
      this.writePath(Part.TypePath);
    }
  }

  /** Opens a parenthesis, and returns their number. */
  private writeTypes(): i32 {
    let count = 0;
    this.out.ascii("(");
    while (this.scanner.hasItem()) this.writeAfter(count++ > 0 ? ", " : "", Part.Type);
    return count;
  }

  private writeSignature(): void {
    const scanner = this.scanner;
    const out = this.out;
    const outerLifetimes = this.writeBinder();
    if (scanner.takes("U")) out.ascii("unsafe ");
    if (scanner.takes("K")) {
      out.ascii('extern "');
      if (scanner.takes("C")) out.ascii("C");
      else this.writeIdentifier();
      out.ascii('" ');
    }
    out.ascii("fn");
    this.writeTypes();
    out.ascii(")");
    if (!scanner.takes("u")) this.writeAfter(" -> ", Part.Type);
    this.boundLifetimes = outerLifetimes;
  }

  private writeTraits(): void {
    const scanner = this.scanner;
    const out = this.out;
    out.ascii("dyn ");
    const outerLifetimes = this.writeBinder();
    for (let i = 0; scanner.hasItem(); i++) {
      this.writeAfter(i > 0 ? " + " : "", Part.TraitPath);
      let isOpen = this.hasOpenArguments;
      for (; scanner.takes("p"); isOpen = true) {
        out.ascii(isOpen ? ", " : "<");
        this.writeIdentifier();
        this.writeAfter(" = ", Part.Type);
      }
      if (isOpen) out.ascii(">");
    }
    this.boundLifetimes = outerLifetimes;
    scanner.expect("L");
    const lifetime = this.base62();
    if (lifetime === 0) return;
    out.ascii(" + ");
    this.writeLifetime(lifetime);
  }

  /** Returns how many lifetimes were bound before. */
  private writeBinder(): u64 {
    const outer = this.boundLifetimes;
    const count = this.optionalNumber("G");
    for (let i: u64 = 0; i < count && this.scanner.spend(1); i++) {
      this.out.ascii(i === 0 ? "for<" : ", ");
      this.boundLifetimes++;
      this.writeLifetime(1);
    }
    if (count > 0) this.out.ascii("> ");
    return outer;
  }

  /** `index` counts outwards from the latest that was bound; 0 is an erased one. */
  private writeLifetime(index: u64): void {
    const level = this.boundLifetimes - index;
    if (index > this.boundLifetimes) this.scanner.hasFailed = true;
    this.out.ascii("'");
    this.out.byte(index !== 0 && level < LETTER_COUNT ? code("a") + (level as i32) : code("_"));
    if (index !== 0 && level >= LETTER_COUNT) this.out.digits(level, 10);
  }

  /** Only those that stable Rust has: integers, booleans and characters. */
  private writeConstant(): void {
    const scanner = this.scanner;
    const out = this.out;
    const type = scanner.next();
    if (type === code("p")) {
      out.ascii("_");
      return;
    }
    if (!"abchijlmnostxy".includes(String.fromCharCode(type))) scanner.hasFailed = true;
    if (scanner.takes("n")) out.ascii("-");
    const digits = scanner.at;
    let value: u64 = 0;
    while (hexadecimalDigit(scanner.peek()) >= 0 && scanner.spend(1))
      value = value * 16 + hexadecimalDigit(scanner.next());
    const count = (scanner.at - digits) as i32;
    scanner.expect("_");
    if (type === code("b")) {
      out.ascii(value !== 0 ? "true" : "false");
    } else if (type === code("c")) {
      out.ascii(
        value >= 0x20 && value < 0x7f ? `'${String.fromCharCode(value as i32)}'` : `'\\u{${value.toString(16)}}'`,
      );
    } else if (count <= 2 * sizeof<u64>()) {
      out.digits(value, 10);
    } else {
      out.ascii("0x");
      out.bytes(digits, count);
    }
  }

  private writeIdentifier(): void {
    const scanner = this.scanner;
    const isPunycode = scanner.takes("u");
    const size = scanner.decimal();
    scanner.takes("_");
    if (!scanner.skip(size)) return;
    if (isPunycode) this.out.ascii("punycode{");
    this.out.bytes(scanner.at - size, size);
    if (isPunycode) this.out.ascii("}");
  }

  private writeAfter(text: string, part: Part): void {
    this.out.ascii(text);
    this.write(part);
  }

  /** 0 if the tag is missing. */
  private optionalNumber(tag: string): u64 {
    return this.scanner.takes(tag) ? this.base62() + 1 : 0;
  }

  private base62(): u64 {
    const scanner = this.scanner;
    if (scanner.takes("_")) return 0;
    let value: u64 = 0;
    while (!scanner.takes("_") && scanner.spend(1)) {
      const digit = scanner.next();
      if (!isDigit(digit) && !isLetter(digit)) scanner.hasFailed = true;
      value =
        value * 62 + (digit - (isDigit(digit) ? code("0") : digit & LOWER_CASE_BIT ? code("a") - 10 : code("A") - 36));
    }
    return value + 1;
  }
}
