// C++'s mangled names, from the Itanium C++ ABI, section 5.1. One that holds an expression is left as it is.

import { ByteWriter } from "../../support/byte-writer";
import { isDigit } from "../../support/text/ascii";
import { Declarator, join, Outermost } from "./declarator";
import { code, mayBeMangled, Scanner } from "./scanner";

// These tables hold pairs of a code and what it stands for.
// biome-ignore format: pairs
const BUILT_IN_TYPES: string[] = [
  "v", "void", "w", "wchar_t", "b", "bool", "c", "char", "a", "signed char", "h", "unsigned char", "s", "short",
  "t", "unsigned short", "i", "int", "j", "unsigned int", "l", "long", "m", "unsigned long", "x", "long long",
  "y", "unsigned long long", "n", "__int128", "o", "unsigned __int128", "f", "float", "d", "double", "e", "long double",
  "g", "__float128", "z", "...", "Dn", "std::nullptr_t", "Di", "char32_t", "Ds", "char16_t", "Du", "char8_t",
  "Da", "auto", "Dc", "decltype(auto)", "DF16_", "_Float16",
];
// biome-ignore format: pairs
const OPERATORS: string[] = [
  "nw", " new", "na", " new[]", "dl", " delete", "da", " delete[]", "ps", "+", "ng", "-", "ad", "&", "de", "*", "co", "~",
  "pl", "+", "mi", "-", "ml", "*", "dv", "/", "rm", "%", "an", "&", "or", "|", "eo", "^", "aS", "=", "pL", "+=",
  "mI", "-=", "mL", "*=", "dV", "/=", "rM", "%=", "aN", "&=", "oR", "|=", "eO", "^=", "ls", "<<", "rs", ">>",
  "lS", "<<=", "rS", ">>=", "eq", "==", "ne", "!=", "lt", "<", "gt", ">", "le", "<=", "ge", ">=", "ss", "<=>", "nt", "!",
  "aa", "&&", "oo", "||", "pp", "++", "mm", "--", "cm", ",", "pm", "->*", "pt", "->", "cl", "()", "ix", "[]",
  "aw", " co_await",
];
// biome-ignore format: pairs
const STANDARD_NAMES: string[] = [
  "Sa", "std::allocator", "Sb", "std::basic_string", "Ss", "std::string", "Si", "std::istream", "So", "std::ostream",
  "Sd", "std::iostream",
];
const MODIFIERS: string[] = ["P", "*", "R", "&", "O", "&&", "C", " complex"];
const INTEGER_SUFFIXES: string[] = ["i", "", "j", "u", "l", "l", "m", "ul", "x", "ll", "y", "ull"];
const NOT_FOUND: i32 = -1;

/** Appends the readable name, if it is one of C++'s that this understands. That may hold controls. */
export function demangleItanium(start: usize, size: i32, out: ByteWriter): bool {
  if (!mayBeMangled(start, size)) return false;
  const parser = new Itanium();
  parser.open(start, size);
  parser.expect("_Z");
  const text = parser.encoding();
  if (!parser.isComplete) return false;
  const bytes = String.UTF8.encode(text);
  out.bytes(changetype<usize>(bytes), bytes.byteLength);
  return true;
}

/** What a function's name says of its signature. */
class NameTraits {
  /** Only a template has its result in the name, and not if it constructs, destroys or converts. */
  isTemplate: bool = false;
  lacksResult: bool = false;
  qualifiers: string = "";
}

class Itanium extends Scanner {
  private readonly substitutions: Declarator[] = [];
  private templateArguments: Declarator[] = [];
  private isInLambda: bool = false;

  encoding(): string {
    if (!this.enter()) return "";
    const text = this.peek() === code("T") ? this.thunk() : this.entity();
    this.leave();
    return text;
  }

  private thunk(): string {
    const isVirtual = this.takes("Tv");
    if (!isVirtual) this.expect("Th");
    for (let offsets = isVirtual ? 2 : 1; offsets > 0; offsets--) {
      this.number();
      this.expect("_");
    }
    return `${isVirtual ? "" : "non-"}virtual thunk to ${this.encoding()}`;
  }

  private entity(): string {
    const traits = new NameTraits();
    const name = this.name(traits);
    if (this.isComplete || this.peek() === code("E")) return name;
    const result = traits.isTemplate && !traits.lacksResult ? this.type() : new Declarator("");
    const gap = result.left !== "" && result.right === "" ? " " : "";
    return this.counted(`${result.left}${gap}${name}${this.parameters()}${result.right}${traits.qualifiers}`);
  }

  private parameters(): string {
    const types: Declarator[] = [];
    if (!this.takes("v")) {
      while (!this.hasFailed && !this.isAtEndOfParameters()) types.push(this.type());
    }
    return `(${join(types)})`;
  }

  private isAtEndOfParameters(): bool {
    const isQualifier = (this.peek() === code("R") || this.peek() === code("O")) && this.peek(1) === code("E");
    return this.isComplete || this.peek() === code("E") || isQualifier;
  }

  /** `traits`: only for the name of a function, whose template arguments its signature then refers to. */
  private name(traits: NameTraits | null): string {
    if (this.takes("N")) return this.nestedName(traits);
    if (this.takes("Z")) return this.localName(traits);
    const isSubstituted = this.peek() === code("S") && this.peek(1) !== code("t");
    const name = isSubstituted
      ? this.substitution().text
      : (this.takes("St") ? "std::" : "") + this.unqualifiedName(traits);
    if (this.peek() !== code("I")) return name;
    if (!isSubstituted) this.remember(new Declarator(name));
    return name + this.arguments(traits);
  }

  private nestedName(traits: NameTraits | null): string {
    const qualifiers = this.qualifiers() + this.referenceQualifier();
    if (traits) traits.qualifiers = qualifiers;
    let name = "";
    while (this.hasItem()) {
      if (this.takes("M")) continue; // behind a member whose initializer holds a lambda
      if (this.peek() === code("S")) {
        name = this.takes("St") ? "std" : this.substitution().text;
        continue;
      }
      if (this.peek() === code("I")) name += this.arguments(traits);
      else if (this.takes("T")) name = this.templateParameter().text;
      else name += (name !== "" ? "::" : "") + this.unqualifiedName(traits, name);
      if (this.peek() !== code("E")) this.remember(new Declarator(name));
    }
    return name;
  }

  private localName(traits: NameTraits | null): string {
    const outerArguments = this.templateArguments;
    const owner = this.encoding();
    this.expect("E");
    if (!traits) this.templateArguments = outerArguments;
    if (!this.enter()) return "";
    const name = this.name(traits);
    this.leave();
    // Which of several of that name it is.
    if (this.takes("__")) {
      this.decimal();
      this.expect("_");
    } else if (this.peek() === code("_") && isDigit(this.peek(1))) {
      this.skip(2);
    }
    return this.counted(`${owner}::${name}`);
  }

  private unqualifiedName(traits: NameTraits | null, scope: string = ""): string {
    this.takes("L"); // internal linkage
    const isStructor = (this.peek() === code("C") || this.peek() === code("D")) && isDigit(this.peek(1));
    if (traits) {
      traits.isTemplate = false;
      traits.lacksResult = isStructor || (this.peek() === code("c") && this.peek(1) === code("v"));
    }
    let name: string;
    if (isStructor) {
      name = (this.next() === code("D") ? "~" : "") + classNameIn(scope);
      this.next();
    } else if (this.peek() === code("U")) {
      name = this.unnamedType();
    } else {
      name = isDigit(this.peek()) ? this.identifier() : this.operatorName();
    }
    while (this.takes("B")) name = this.counted(`${name}[abi:${this.identifier()}]`);
    return name;
  }

  private identifier(): string {
    const size = this.decimal();
    const text = this.skip(size) ? String.UTF8.decodeUnsafe(this.at - size, size) : "";
    return text.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : text;
  }

  private operatorName(): string {
    if (this.takes("cv")) return `operator ${this.type().text}`;
    if (this.takes("li")) return `operator"" ${this.identifier()}`;
    const index = this.find(OPERATORS);
    if (index === NOT_FOUND) this.hasFailed = true;
    return index === NOT_FOUND ? "" : `operator${OPERATORS[index]}`;
  }

  private unnamedType(): string {
    const isLambda = this.takes("Ul");
    let parameters = "";
    if (isLambda) {
      const wasInLambda = this.isInLambda;
      this.isInLambda = true;
      parameters = this.parameters();
      this.isInLambda = wasInLambda;
    }
    this.expect(isLambda ? "E" : "Ut");
    const ordinal = isDigit(this.peek()) ? this.number() : "";
    this.expect("_");
    return `'${isLambda ? "lambda" : "unnamed"}${ordinal}'${parameters}`;
  }

  private arguments(traits: NameTraits | null): string {
    this.expect("I");
    const list = this.argumentList();
    if (traits) {
      traits.isTemplate = true;
      this.templateArguments = list;
    }
    return this.counted(`<${join(list)}>`);
  }

  private argumentList(): Declarator[] {
    const list: Declarator[] = [];
    if (!this.enter()) return list;
    while (this.hasItem()) {
      // The declaration of a parameter whose type depends on others.
      if (this.takes("Tn")) this.type();
      if (this.takes("J")) list.push(Declarator.pack(this.argumentList()));
      else list.push(this.takes("L") ? new Declarator(this.literal()) : this.type());
    }
    this.leave();
    return list;
  }

  private literal(): string {
    let text: string;
    const suffix = this.find(INTEGER_SUFFIXES);
    if (suffix !== NOT_FOUND) text = this.number() + INTEGER_SUFFIXES[suffix];
    else if (this.takes("b")) text = this.decimal() !== 0 ? "true" : "false";
    else text = `(${this.type().text})${this.number()}`;
    this.expect("E");
    return text;
  }

  private type(): Declarator {
    const builtIn = this.find(BUILT_IN_TYPES);
    if (builtIn !== NOT_FOUND) return new Declarator(BUILT_IN_TYPES[builtIn]);
    if (!this.enter()) return new Declarator("");
    const isSubstituted = this.peek() === code("S") && this.peek(1) !== code("t");
    let type = isSubstituted ? this.substitution() : this.remember(this.newType());
    if (this.peek() === code("I")) type = this.remember(new Declarator(type.text + this.arguments(null)));
    this.leave();
    this.spend(type.left.length + type.right.length);
    return type;
  }

  private newType(): Declarator {
    const qualifiers = this.qualifiers();
    if (this.takes("Do")) return this.functionType(qualifiers).modified(" noexcept");
    if (this.peek() === code("F")) return this.functionType(qualifiers);
    if (qualifiers !== "") return this.type().modified(qualifiers);
    const modifier = this.find(MODIFIERS);
    if (modifier !== NOT_FOUND) return this.type().modified(MODIFIERS[modifier]);
    if (this.takes("T")) return this.templateParameter();
    if (this.takes("A")) {
      const length = isDigit(this.peek()) ? this.number() : "";
      this.expect("_");
      const element = this.type();
      const rest = element.outermost === Outermost.Array ? element.right.slice(1) : element.right;
      return new Declarator(element.left, ` [${length}]${rest}`, Outermost.Array);
    }
    if (this.takes("M")) {
      const owner = this.type().text;
      return this.type().modified(`${owner}::*`);
    }
    if (this.takes("Dp")) {
      const pack = this.type();
      if (!pack.elements) this.hasFailed = true;
      return pack;
    }
    const isName = isDigit(this.peek()) || "NZS".includes(String.fromCharCode(this.peek()));
    if (!isName) this.hasFailed = true;
    return new Declarator(isName ? this.name(null) : "");
  }

  private functionType(qualifiers: string): Declarator {
    this.expect("F");
    this.takes("Y"); // extern "C"
    const result = this.type();
    const right = this.parameters() + result.right + qualifiers + this.referenceQualifier();
    this.expect("E");
    return new Declarator(result.right === "" ? `${result.left} ` : result.left, right, Outermost.Function);
  }

  private qualifiers(): string {
    const restricts = this.takes("r") ? " restrict" : "";
    const isVolatile = this.takes("V");
    return (this.takes("K") ? " const" : "") + (isVolatile ? " volatile" : "") + restricts;
  }

  private referenceQualifier(): string {
    return this.takes("R") ? " &" : this.takes("O") ? " &&" : "";
  }

  private templateParameter(): Declarator {
    const index = isDigit(this.peek()) ? this.decimal() + 1 : 0;
    this.expect("_");
    return this.isInLambda ? new Declarator("auto") : this.itemOf(this.templateArguments, index);
  }

  private substitution(): Declarator {
    const standard = this.find(STANDARD_NAMES);
    if (standard !== NOT_FOUND) return new Declarator(STANDARD_NAMES[standard]);
    this.expect("S");
    if (this.takes("_")) return this.itemOf(this.substitutions, 0);
    let index = 0;
    while (!this.takes("_") && this.spend(1)) {
      const digit = this.next();
      index = index * 36 + digit - (isDigit(digit) ? code("0") : code("A") - 10);
    }
    return this.itemOf(this.substitutions, index + 1);
  }

  private itemOf(list: Declarator[], index: i32): Declarator {
    if ((index as u32) >= (list.length as u32)) this.hasFailed = true;
    return !this.hasFailed && this.spend(list[index].left.length) ? list[index] : new Declarator("");
  }

  /** As text, since it may be of any size. */
  private number(): string {
    const sign = this.takes("n") ? "-" : "";
    const start = this.at;
    while (isDigit(this.peek())) this.next();
    if (this.at === start) this.hasFailed = true;
    return sign + String.UTF8.decodeUnsafe(start, this.at - start);
  }

  /** Passes a code of the table, and returns the index of what it stands for. */
  private find(pairs: string[]): i32 {
    for (let i = 0; i < pairs.length; i += 2) if (this.takes(pairs[i])) return i + 1;
    return NOT_FOUND;
  }

  private remember(type: Declarator): Declarator {
    if (this.spend(type.left.length + type.right.length)) this.substitutions.push(type);
    return type;
  }

  private counted(text: string): string {
    return this.spend(text.length) ? text : "";
  }
}

/** The last name in a qualified one, without its template's arguments and its tags. */
function classNameIn(scope: string): string {
  let start = 0;
  let end = scope.length;
  for (let i = 0, depth = 0; i < scope.length; i++) {
    const character = scope.charCodeAt(i);
    if (character === code("<") || character === code("[") || character === code("(")) {
      if (depth++ === 0 && character !== code("(")) end = min(end, i);
    } else if (character === code(">") || character === code("]") || character === code(")")) {
      depth--;
    } else if (character === code(":") && depth === 0) {
      start = i + 1;
      end = scope.length;
    }
  }
  return scope.slice(start, end);
}
