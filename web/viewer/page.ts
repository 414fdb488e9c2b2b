// The script of a page that `gyre explain` writes.

import type { Explanation } from "../../host/explain/explanation.js";
import { html, printable, span } from "./dom.js";
import { themeSwitch } from "./theme.js";
import { Viewer } from "./viewer.js";
import { duration } from "./words.js";

const explanation: Explanation = JSON.parse(document.getElementById("explanation")?.textContent ?? "");
const { name, settings, milliseconds } = explanation;
const viewer = new Viewer();
document.title = `${printable(name)} · gyre explain`;
document.body.append(
  html(
    "header",
    "masthead",
    {},
    span("brand", "gyre"),
    html("h1", "", { title: printable(name) }, name),
    ...[`index ${explanation.function}`, ...settings].map((setting) => span("tag", setting)),
    span("spacer"),
    span("comment", `compiled in ${duration(milliseconds.reduce((sum, time) => sum + time))}`),
    themeSwitch(),
  ),
  viewer.element,
);
viewer.show(explanation);
