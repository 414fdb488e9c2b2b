import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { run } from "../support";

/** One browser for a file's tests. A page fails its test if it throws, or asks for anything outside `url`. */
export function pageOpener() {
  let launching: ReturnType<typeof chromium.launch> | undefined;
  afterAll(async () => (await launching)?.close());
  return async (url: string, options = {}) => {
    const executablePath = run("sh", ["-c", "command -v chromium"]).stdout.trim();
    launching ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    const page = await (await launching).newPage({ viewport: { width: 1500, height: 950 }, ...options });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** The marked rows of a list, as one text. */
export async function markedIn(page, list: string): Promise<string> {
  const rows = page.getByRole("listbox", { name: list }).getByRole("option", { selected: true });
  return (await rows.allTextContents()).join("\n");
}
