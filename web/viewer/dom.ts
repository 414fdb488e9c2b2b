// Makes elements. Strings only ever become text nodes, so nothing from a module can be markup.

export type Child = Node | string | false | undefined;
export type Attributes = Record<string, string | number>;

const SVG = "http://www.w3.org/2000/svg";
/** Controls, and what turns the direction of text or breaks a line. */
const INVISIBLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Escapes as the text format does. */
export function printable(text: string): string {
  return text.replace(INVISIBLE, (letter) => {
    const code = letter.charCodeAt(0);
    return code < 0x100 ? `\\${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`;
  });
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren();
  return append(element, children);
}

export function append<E extends Element>(element: E, children: readonly Child[]): E {
  for (const child of children) if (child) element.append(typeof child === "string" ? printable(child) : child);
  return element;
}

function setUp<E extends Element>(element: E, classes: string, attributes: Attributes, children: Child[]): E {
  if (classes) element.setAttribute("class", classes);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return append(element, children);
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes = "",
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return setUp(document.createElement(tag), classes, attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  classes = "",
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return setUp(document.createElementNS(SVG, tag), classes, attributes, children);
}

export function span(classes: string, ...children: Child[]): HTMLSpanElement {
  return html("span", classes, {}, ...children);
}

export function button(classes: string, title: string, act: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html("button", classes, { type: "button", title: printable(title) }, ...children);
  element.addEventListener("click", act);
  return element;
}

/** Joins the classes whose conditions hold. */
export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
