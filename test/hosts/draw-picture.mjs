// Draws docs/images/explain.png from the page of the manual's example. It lives here, beside playwright-core.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { fromRoot } from "../../scripts/files.mjs";

const page = fromRoot("build/brightness.html");
const flags = ["--func", "brightness", "--target", "x86_64-linux", "-o", page];
execFileSync(process.execPath, [
  fromRoot("dist/cli/gyre.js"),
  "explain",
  fromRoot("examples/brightness.wat"),
  ...flags,
]);

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
// Grey edges on letters make a smaller file.
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-lcd-text"] });
try {
  const tab = await browser.newPage({ viewport: { width: 1400, height: 1000 }, colorScheme: "light" });
  await tab.goto(pathToFileURL(page).href);
  await tab.getByRole("option", { name: "imul" }).last().click();
  await tab.locator(".canvas").hover({ position: { x: 10, y: 10 } });
  await tab.mouse.wheel(0, 140);
  await tab
    .locator(".code-pane .rows")
    .first()
    .evaluate((rows) => rows.scrollBy(0, 150));
  await tab.waitForTimeout(200);
  await tab.screenshot({ path: fromRoot("docs/images/explain.png") });
} finally {
  await browser.close();
}
