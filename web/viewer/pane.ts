// The frame of a view: a title, its tools, and a switch that gives it the room of all panes.

import { button, type Child, html } from "./dom.js";

export function pane(name: string, title: string, tools: Child[], ...content: Child[]): HTMLElement {
  const enlarge = (): void => enlarger.setAttribute("aria-pressed", `${element.classList.toggle("enlarged")}`);
  const enlarger = button("enlarger", `Enlarge ${title}`, enlarge, "⤢");
  enlarger.setAttribute("aria-label", enlarger.title);
  enlarger.setAttribute("aria-pressed", "false");
  const header = html("header", "", {}, html("h2", "", {}, title), ...tools, enlarger);
  const element = html("section", `pane ${name}-pane`, { "aria-label": title }, header, ...content);
  return element;
}
