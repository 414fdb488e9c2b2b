// A type of C++ as it is written: around the place where a name would stand.

export const enum Outermost {
  Other,
  /** These two need parentheses around a pointer to them. */
  Function,
  Array,
  Reference,
  RvalueReference,
}

export class Declarator {
  /** Set for a pack of template arguments, which has no text of its own. */
  elements: Declarator[] | null = null;

  constructor(
    readonly left: string,
    readonly right: string = "",
    readonly outermost: Outermost = Outermost.Other,
  ) {}

  static pack(elements: Declarator[]): Declarator {
    const pack = new Declarator(join(elements));
    pack.elements = elements;
    return pack;
  }

  get text(): string {
    return this.left + this.right;
  }

  /** With `*`, `&`, `&&`, a pointer to a member, or qualifiers, which start with a space. A pack passes it to each element. */
  modified(modifier: string): Declarator {
    const elements = this.elements;
    if (!elements) return this.modifiedAlone(modifier);
    const modified: Declarator[] = [];
    for (let i = 0; i < elements.length; i++) modified.push(elements[i].modifiedAlone(modifier));
    return Declarator.pack(modified);
  }

  private modifiedAlone(modifier: string): Declarator {
    const left = this.left;
    const outermost = this.outermost;
    if (modifier.startsWith(" ")) {
      if (outermost === Outermost.Function) return new Declarator(left, this.right + modifier, outermost);
      return new Declarator(left + modifier, this.right, outermost);
    }
    const kind =
      modifier === "&" ? Outermost.Reference : modifier === "&&" ? Outermost.RvalueReference : Outermost.Other;
    // References to references collapse.
    if (kind !== Outermost.Other && (outermost === Outermost.Reference || outermost === kind)) return this;
    if (kind !== Outermost.Other && outermost === Outermost.RvalueReference)
      return new Declarator(left.slice(0, -1), this.right, kind);
    if (outermost === Outermost.Function) return new Declarator(`${left}(${modifier}`, `)${this.right}`, kind);
    if (outermost === Outermost.Array) return new Declarator(`${left} (${modifier}`, `)${this.right}`, kind);
    return new Declarator(modifier.endsWith("::*") ? `${left} ${modifier}` : left + modifier, this.right, kind);
  }
}

/** An empty pack takes no comma. */
export function join(list: Declarator[]): string {
  const texts: string[] = [];
  for (let i = 0; i < list.length; i++) if (list[i].left !== "") texts.push(list[i].text);
  return texts.join(", ");
}
