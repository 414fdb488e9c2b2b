import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fromRoot, ROOT } from "../../scripts/files.mjs";
import { requireTool, run } from "../support";
import { pageOpener } from "./chromium";
import { APP, commandsFor, expectedOutput, serve } from "./workspace";

const program = (body) => `(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (func (export "_start")
    ${body}))`;

describe.skipIf(!requireTool("chromium"))("the playground", () => {
  const openPage = pageOpener();

  async function open(options = {}) {
    const [command] = commandsFor("The playground", readFileSync(fromRoot("docs/explain.md"), "utf8"));
    // The package is built already.
    const origin = await serve(`${command} --ignore-scripts -- --port 0`, ROOT, /127\.0\.0\.1:(\d+)\//);
    const page = await openPage(origin, options);
    await page.getByRole("option", { name: "mulsd" }).first().waitFor();
    return page;
  }

  async function download(page) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download executable").click()]);
    return file.path();
  }

  test("shows new code as text and target change, and its download runs", async () => {
    const page = await open();
    const code = page.getByRole("listbox", { name: "Machine code" });
    await page.getByLabel("Module text").fill(program("(call $exit (i32.const 41))"));
    await code.getByText(/^e\w+, 41$/).waitFor();
    await page.getByLabel("Target").selectOption("aarch64-linux");
    await code.getByText(/^w\d+, #?41$/).waitFor();
    await page.getByLabel("Target").selectOption(process.arch === "arm64" ? "aarch64-linux" : "x86_64-linux");
    const path = await download(page);
    chmodSync(path, 0o755);
    expect(run(path, []).status).toBe(41);
  });

  test("puts each kind of error at its line", async () => {
    const page = await open();
    const cases = [
      [program("nop\n(call $nobody)"), 6, "unknown func"],
      [program("(; (nop)\n;) (drop (i32.add\n(i32.const 1)\n(i64.const 2)))"), 6, "type mismatch"],
      [program("(if (i32.const 1)\n(then nop)\n(else\n(drop (f32.neg (i32.const 2)))))"), 8, "type mismatch"],
      [program("block (result i32)\nnop\nnop\nnop\nend drop"), 9, "type mismatch"],
      [
        '(module (func (export "a"))\n(func (export "b"))\n(export "a" (func 1))\n(export "c" (func 1)))',
        3,
        "duplicate",
      ],
      [
        "(module (global i32 (i32.const 0))\n(global i32 (f32.const 0))\n(global i32 (i32.const 0)))",
        2,
        "type mismatch",
      ],
    ];
    for (const [text, line, problem] of cases) {
      await page.getByLabel("Module text").fill(text);
      await expect
        .poll(() => page.locator(".status").textContent(), { timeout: 10_000 })
        .toMatch(new RegExp(`^line ${line}:.*${problem}`));
      expect(await page.locator(".error-line").isVisible()).toBe(true);
      expect(await page.getByText("Download executable").isDisabled()).toBe(true);
    }
  });

  test("takes a dropped module, and builds what the command line does", async () => {
    const page = await open();
    const dataTransfer = await page.evaluateHandle((bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "app.wasm"));
      return transfer;
    }, Array.from(APP));
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await page.getByText("app.wasm").waitFor();
    expect(readFileSync(await download(page)).equals(expectedOutput("x86_64-linux"))).toBe(true);
  });

  test("follows the system's theme until it is switched", async () => {
    const page = await open({ colorScheme: "dark" });
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeLessThan(64);
    await page.getByRole("button", { name: "light and dark" }).press("Enter");
    expect(await red()).toBeGreaterThan(192);
  });
});
