// One HTML file with an explanation and the viewer. Nothing of the module is markup: it is all in the JSON.

import type { Explanation } from "./explanation.js";
import { SCRIPT, STYLE } from "./viewer.js";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
/** What could end the element, or drive a terminal that shows the file. JSON has escaped the other controls. */
const UNSAFE = /[<\u007f-\u009f]/g;

export function pageOf(explanation: Explanation): string {
  const escaped = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gyre explain</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<body>
<noscript>This page needs JavaScript to draw itself. It uses no network.</noscript>
<script id="explanation" type="application/json">${JSON.stringify(explanation).replace(UNSAFE, escaped)}</script>
<script>${SCRIPT}</script>
</html>
`;
}
