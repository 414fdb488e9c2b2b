// Opens the playground as its manual says, and works its buttons.

import { readFileSync } from "node:fs";
import { fromRoot, ROOT } from "../../scripts/files.mjs";
import { pageOpener } from "./chromium";
import { commandsFor, serve } from "./workspace";

export const program = (body) => `(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (func (export "_start")
    ${body}))`;

export function playgroundOpener() {
  const openPage = pageOpener();
  return async (options = {}) => {
    const [command] = commandsFor("The playground", readFileSync(fromRoot("docs/explain.md"), "utf8"));
    // The package is built already.
    const origin = await serve(`${command} --ignore-scripts -- --port 0`, ROOT, /127\.0\.0\.1:(\d+)\//);
    const page = await openPage(origin, options);
    await page.getByRole("option", { name: "mulsd" }).first().waitFor();
    return page;
  };
}

/** Until the module is compiled and its function shown. */
export async function settled(page) {
  await page.locator("body:has(.masthead > .primary:enabled) .viewer[aria-busy=false]").waitFor();
}

export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download executable").click()]);
  return file;
}
