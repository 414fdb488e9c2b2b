// Draws docs/images/benchmark.svg from the tables of `npm run bench` in docs/performance.md.

import { readFileSync, writeFileSync } from "node:fs";
import { fromRoot } from "./files.mjs";

/** @typedef {{ name: string, values: number[] }} Row Gyre's, TurboFan's and wasmtime's; NaN for none. */

const SERIES = [
  { name: "Gyre", colour: "#0f9d8a" },
  { name: "V8's TurboFan", colour: "#e0903a" },
  { name: "wasmtime", colour: "#8a7fd6" },
];
const PANELS = [
  { heading: "Compile speed", title: "Compile speed, MB a second (more is better)" },
  { heading: "Run time", title: "Run time, seconds (less is better)" },
];
const [PANEL_WIDTH, LABEL_WIDTH, LONGEST_BAR, BAR_HEIGHT, ROW_HEIGHT, TOP] = [420, 70, 290, 10, 40, 62];
/** Reads on a light page and on a dark one. */
const INK = "#7d8590";

/** @param {string} page @param {string} heading @returns {Row[]} */
function readTable(page, heading) {
  const section = page.split(`### ${heading}\n`)[1].split("\n#")[0];
  const lines = section.split("\n").filter((line) => line.startsWith("|"));
  return lines.slice(2, -1).map((line) => {
    const [, name, ...cells] = line.split("|");
    return { name: name.trim(), values: cells.slice(0, SERIES.length).map(Number) };
  });
}

/** @param {number} x @param {number} y @param {string} content @param {string} attributes @returns {string} */
function text(x, y, content, attributes = "") {
  return `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;
}

/** @param {Row[]} rows @param {string} title @param {number} left @returns {string[]} */
function drawPanel(rows, title, left) {
  const largest = Math.max(...rows.flatMap(({ values }) => values.filter(Number.isFinite)));
  const start = left + LABEL_WIDTH;
  const drawRow = (/** @type {Row} */ { name, values }, /** @type {number} */ row) => {
    const bars = values.map((value, i) => {
      const y = TOP + row * ROW_HEIGHT + i * (BAR_HEIGHT + 1);
      const width = Math.round((value / largest) * LONGEST_BAR) || 0;
      const bar = `<rect x="${start}" y="${y}" width="${width}" height="${BAR_HEIGHT}" fill="${SERIES[i].colour}"/>`;
      return bar + text(start + width + 4, y + 9, width ? value.toFixed(2) : "refused", 'font-size="10"');
    });
    return [text(start - 8, TOP + row * ROW_HEIGHT + 20, name, 'text-anchor="end"'), ...bars];
  };
  return [text(start, TOP - 12, title, 'font-weight="600"'), ...rows.flatMap(drawRow)];
}

/** @param {string} page @returns {string} */
export function drawPlot(page) {
  const tables = PANELS.map(({ heading }) => readTable(page, heading));
  const [width, height] = [PANEL_WIDTH * PANELS.length, TOP + ROW_HEIGHT * Math.max(...tables.map((t) => t.length))];
  const legend = SERIES.map(({ name, colour }, i) => {
    const x = LABEL_WIDTH + 130 * i;
    return `<rect x="${x}" y="10" width="12" height="12" fill="${colour}"/>${text(x + 18, 21, name)}`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    `  font-family="system-ui, sans-serif" font-size="13" fill="${INK}">`,
    "<title>Compile speed and run time of Gyre, TurboFan and wasmtime</title>",
    ...legend,
    ...tables.flatMap((rows, i) => drawPanel(rows, PANELS[i].title, PANEL_WIDTH * i)),
    "</svg>\n",
  ].join("\n");
}

if (process.argv[1] === fromRoot("scripts/plot.mjs")) {
  writeFileSync(fromRoot("docs/images/benchmark.svg"), drawPlot(readFileSync(fromRoot("docs/performance.md"), "utf8")));
}
