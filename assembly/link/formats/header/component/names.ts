// The C identifiers for a WIT's names. The decoder has held those to their grammar: letters, digits and `-:/@.+[]`.

import { withoutVersion } from "../../../../frontend/component/decode/names";
import { Interface, Member } from "../../../../frontend/component/instantiate/world";
import { COMMON_DECLARATIONS } from "../common";
import { InterfaceFunction } from "../functions";
import { legalized } from "../identifiers";

/** The keywords of C and C++, the macros in lower case that compilers and C libraries have, and our own parameters. */
const RESERVED_WORDS: string =
  "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield compl " +
  "complex concept const const_cast consteval constexpr constinit continue contract_assert d_fileno decltype default " +
  "delete do double dynamic_cast else enum errno explicit export extern false float for friend goto h_addr h_errno i386 " +
  "if imaginary inline instance int linux long math_errhandling mutable namespace new noexcept noreturn not not_eq " +
  "nullptr operator or or_eq private protected public register reinterpret_cast requires restrict ret return s6_addr " +
  "sa_handler sa_sigaction sched_priority short signed sizeof st_atime st_ctime st_mtime static static_assert " +
  "static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef typeid typename " +
  "typeof typeof_unqual union unix unsigned user using virtual void volatile while xor xor_eq";

/** Its words in lower case, with one `_` between them. */
export function snakeCase(name: string): string {
  const words = legalized(name.toLowerCase()).split("_");
  return words.filter((word: string): bool => word !== "").join("_");
}

/** Joins two parts of a name, of which the first may be empty. */
export function within(scope: string, name: string): string {
  return scope === "" ? name : `${scope}_${name}`;
}

export class Identifiers {
  /** With the last number that told another wish for it apart. */
  private readonly taken: Map<string, i32> = new Map<string, i32>();
  private readonly reserved: Set<string> = new Set<string>();
  private readonly scopes: Map<Interface, string> = new Map<Interface, string>();

  constructor(
    readonly prefix: string,
    functions: InterfaceFunction[],
    members: Member[],
  ) {
    const reserved = RESERVED_WORDS.split(" ");
    for (let i = 0; i < reserved.length; i++) this.reserved.add(reserved[i]);
    this.takeCommonNames();
    this.taken.set(`GYRE_LIBRARY_${prefix}`, 1);
    this.claim("instance");
    this.claim("imports");
    for (let i = 0; i < functions.length; i++) this.claim(functions[i].name);
    this.nameScopes(members);
  }

  /** `PREFIX_stem` and the suffix, with a number between the two if that is taken. */
  claim(stem: string, suffix: string = ""): string {
    return this.claimWhole(`${this.prefix}_${stem}`, suffix);
  }

  claimWhole(start: string, suffix: string = ""): string {
    const wish = start + suffix;
    let name = wish;
    while (this.taken.has(name)) {
      this.taken.set(wish, this.taken.get(wish) + 1);
      name = `${start}_${this.taken.get(wish)}${suffix}`;
    }
    this.taken.set(name, 1);
    return name;
  }

  /** For a field, a case or a parameter. No label ends in a hyphen, so adding `_` makes none equal to another. */
  local(label: string): string {
    const name = snakeCase(label);
    const mayHideType = name.endsWith("_t") || name.startsWith("gyre_") || name.startsWith(`${this.prefix}_`);
    return mayHideType || name.startsWith("si_") || this.reserved.has(name) ? `${name}_` : name;
  }

  /** What the names of an interface's members have behind the prefix. */
  scopeOf(owner: Interface): string {
    return this.scopes.get(owner);
  }

  private takeCommonNames(): void {
    const text = COMMON_DECLARATIONS;
    const words = legalized(text);
    for (let start = 0, end = 0; end < text.length; end++) {
      if (text.charCodeAt(end) === words.charCodeAt(end)) continue;
      this.taken.set(text.slice(start, end), 1);
      start = end + 1;
    }
  }

  /** An interface goes by its last word unless another has the same. WASI's never do, and so take nobody's. */
  private nameScopes(members: Member[]): void {
    const firstNames = new Map<string, string>();
    const shared = new Set<string>();
    const imported = new Set<string>();
    for (let i = 0; i < members.length; i++) {
      const owner = members[i].owner;
      if (this.scopes.has(owner)) continue;
      const short = shortScope(owner.name);
      this.scopes.set(owner, short);
      if (owner.isImport && owner.name !== "") imported.add(owner.name);
      if (!firstNames.has(short)) firstNames.set(short, owner.name);
      if (firstNames.get(short) !== owner.name) shared.add(short);
    }
    const owners = this.scopes.keys();
    for (let i = 0; i < owners.length; i++) {
      const owner = owners[i];
      const scope = shared.has(this.scopes.get(owner)) ? snakeCase(owner.name) : this.scopes.get(owner);
      this.scopes.set(owner, !owner.isImport && imported.has(owner.name) ? `exports_${scope}` : scope);
    }
  }
}

export function isOfWasi(name: string): bool {
  return name.startsWith("wasi:");
}

function shortScope(name: string): string {
  const paths = name.split("#").map<string>((part: string): string => {
    const path = withoutVersion(part);
    return isOfWasi(path) ? path : path.slice(path.indexOf("/") + 1);
  });
  return snakeCase(paths.join("_"));
}
