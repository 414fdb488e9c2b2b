import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { MANDELBROT, requireTool } from "../support";
import { APP, BAD_APP, BAD_APP_MESSAGE, commandsFor, expectedOutput, serve, shell, workspace } from "./workspace";

test.skipIf(!requireTool("chromium")).each(commandsFor("Browser"))("the page from `%s` compiles", async (command) => {
  const cwd = workspace("browser");
  const origin = await serve(`${command} --host 127.0.0.1 --port 0`, cwd, /http:\/\/127\.0\.0\.1:(\d+)\//);
  const executablePath = shell("command -v chromium", cwd).stdout.trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin, { waitUntil: "networkidle" });

  async function submit(name, content, target) {
    await page.getByLabel("Module").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
    await page.getByLabel("Target").selectOption(target);
    await page.getByRole("button", { name: "Compile" }).click();
    return page.getByRole("status").filter({ hasNotText: "Compiling" }).textContent();
  }

  expect(await submit("bad.wasm", BAD_APP, "x86_64-linux")).toMatch(BAD_APP_MESSAGE);
  for (const [name, content, target] of [
    ["app.wasm", APP, "x86_64-linux"],
    ["app.wat", MANDELBROT, "aarch64-linux"],
  ]) {
    expect(await submit(name, content, target)).toContain("Download app ");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link").click()]);
    expect(readFileSync(await download.path())).toEqual(expectedOutput(target));
  }
});
