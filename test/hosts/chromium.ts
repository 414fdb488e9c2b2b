import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { run } from "../support";

/**
 * One browser for a file's tests. A page fails its test if it throws, or asks for anything outside `url`.
 * `excused` matches the console's errors that the test itself causes.
 */
export function pageOpener() {
  let launching: ReturnType<typeof chromium.launch> | undefined;
  afterAll(async () => (await launching)?.close());
  return async (url: string, { excused = undefined, ...options } = {}) => {
    const executablePath = run("sh", ["-c", "command -v chromium"]).stdout.trim();
    launching ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    const context = await (await launching).newContext({ viewport: { width: 1500, height: 950 }, ...options });
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (message) => message.type() === "error" && !excused?.test(message.text()) && faults.push(message.text()),
    );
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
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

/** The tools that reach beyond their pane or the window, and the page if it is too wide. */
export function cutOff(page): Promise<string[]> {
  return page.evaluate(() => {
    const tools = [...document.querySelectorAll(".masthead > *, .pane > header *, .pass")].filter(
      (tool) => tool.offsetWidth > 0,
    );
    const isCut = (tool) => {
      const [own, frame] = [tool, tool.closest("header, nav")].map((element) => element.getBoundingClientRect());
      return own.left < frame.left || own.right > Math.min(frame.right, innerWidth) || own.bottom > frame.bottom;
    };
    const { scrollWidth, clientWidth } = document.documentElement;
    return [...tools.filter(isCut).map((tool) => tool.outerHTML), ...(scrollWidth > clientWidth ? ["the page"] : [])];
  });
}
