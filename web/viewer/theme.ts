// The system chooses between light and dark, until the reader does.

import { button } from "./dom.js";

export function themeSwitch(): HTMLButtonElement {
  const root = document.documentElement;
  const toggle = (): void => {
    const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? systemTheme) === "dark" ? "light" : "dark";
  };
  const element = button("", "Switch between light and dark", toggle, "◐");
  element.setAttribute("aria-label", element.title);
  return element;
}
