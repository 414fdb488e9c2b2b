import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PRESSURE } from "../inspect/modules";
import { HAS_WINE, requireTool, run, runOn, temporaryDirectory, WINDOWS } from "../support";
import { cutOff } from "./chromium";
import { download, playgroundOpener, program, settled } from "./playground";
import { APP, expectedOutput } from "./workspace";

const HOST = process.arch === "arm64" ? "aarch64-linux" : "x86_64-linux";

describe.skipIf(!requireTool("chromium"))("the playground", () => {
  const open = playgroundOpener();

  test("shows new code as text and target change, and its download runs", async () => {
    const page = await open();
    const code = page.getByRole("listbox", { name: "Machine code" });
    await page.getByLabel("Module text").fill(program("(call $exit (i32.const 41))"));
    await code.getByText(/^e\w+, 41$/).waitFor();
    await page.getByLabel("Target").selectOption("aarch64-linux");
    await code.getByText(/^w\d+, #?41$/).waitFor();
    await page.getByLabel("Target").selectOption(HOST);
    const path = await (await download(page)).path();
    chmodSync(path, 0o755);
    expect(run(path, []).status).toBe(41);
  });

  test.skipIf(!HAS_WINE)("offers Windows, whose download is named for it and runs", async () => {
    const page = await open();
    await page.getByLabel("Target").selectOption(WINDOWS);
    await page.getByLabel("Module text").fill(program("(call $exit (i32.const 41))"));
    await page
      .getByRole("listbox", { name: "Machine code" })
      .getByText(/^e\w+, 41$/)
      .waitFor();
    await settled(page);
    const file = await download(page);
    expect(file.suggestedFilename()).toMatch(/\.exe$/);
    expect(runOn(WINDOWS, await file.path()).status).toBe(41);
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
    await page.getByPlaceholder("This module is binary").waitFor();
    const file = await download(page);
    expect(file.suggestedFilename()).toBe("app");
    expect(readFileSync(await file.path()).equals(expectedOutput("x86_64-linux"))).toBe(true);
  });

  test("finishes a download though the function and the text change", async () => {
    const page = await open();
    await page.getByLabel("Module text").fill(program("(call $exit (i32.const 7))) (func $other"));
    await settled(page);
    const saving = page.waitForEvent("download");
    // In one task, so that no reply comes between them.
    await page.evaluate(() => {
      document.querySelector(".masthead > .primary").click();
      const menu = document.querySelector("[aria-label=Function]");
      menu.selectedIndex = 1;
      menu.dispatchEvent(new Event("change"));
      document.querySelector("textarea").dispatchEvent(new Event("input"));
    });
    expect((await saving).suggestedFilename()).toBe("mandelbrot");
    await settled(page);
    expect((await page.getByRole("status").allTextContents()).join()).toMatch(
      /^Saved mandelbrot.*Compiled 2 functions/,
    );
  });

  test("grants directories to a download", async () => {
    const page = await open();
    await page.getByLabel("Target").selectOption(HOST);
    await page.getByLabel("Module text").fill(`(module
      (import "wasi_snapshot_preview1" "path_create_directory" (func $create (param i32 i32 i32) (result i32)))
      (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
      (memory (export "memory") 1) (data (i32.const 0) "made")
      (func (export "_start") (call $exit (i32.ne (i32.const 0) (call $create (i32.const 3) (i32.const 0) (i32.const 4))))))`);
    const canCreate = async () => {
      const path = await (await download(page)).path();
      chmodSync(path, 0o755);
      return run(path, [], { cwd: temporaryDirectory() }).status === 0;
    };
    expect(await canCreate()).toBe(false);
    await page.getByRole("button", { name: "Directories" }).click();
    await page.keyboard.type(".");
    await page.getByRole("button", { name: "Done" }).click();
    expect(await canCreate()).toBe(true);
    await page.getByRole("button", { name: "--dir ." }).click();
    await page.getByLabel("Read-only").check();
    await page.getByRole("button", { name: "Done" }).click();
    expect(await canCreate()).toBe(false);
    expect(await page.locator(".outcome").textContent()).toContain("built with --read-only-dir .");
  });

  test.each(["scripts/worker.js", "component/gyre.core.wasm", "component/wasm-tools.core.wasm"])(
    "recovers from a failed load of %s",
    async (path) => {
      const page = await open({ excused: /Failed to load resource/ });
      await page.context().route(`**/${path}`, (route) => route.fulfill({ status: 503 }), { times: 1 });
      await page.reload();
      await page.getByText("The compiler could not be loaded").waitFor();
      await page.getByRole("button", { name: "Try again" }).click();
      await settled(page);
      expect(await page.locator(".status").textContent()).toMatch(/^Compiled/);
    },
  );

  const MANY = `(module ${Array.from({ length: 400 }, (_, i) => `(func $f${i} (export "f${i}") (result i32) i32.const ${i})`).join("")})`;

  test("lists the filter's matches as they are typed", async () => {
    const page = await open();
    await page.getByLabel("Module text").fill(MANY);
    const matches = page.getByRole("listbox", { name: "Matches" });
    const code = page.getByRole("listbox", { name: "Machine code" });
    await page.getByLabel("Filter functions").fill("f39");
    expect(await matches.getByRole("option").count()).toBe(11);
    await matches.getByText("f395").click();
    await code.getByText("eax, 395").waitFor();
    await page.getByLabel("Filter functions").fill("f38");
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await code.getByText("eax, 381").waitFor();
    expect(await matches.isVisible()).toBe(false);
    await page.getByLabel("Filter functions").fill("absent");
    expect(await matches.innerText()).toBe("0 functions");
  });

  test("starts a new function at its top with no search, and stays put through an edit", async () => {
    const page = await open();
    const second = PRESSURE.slice(PRESSURE.indexOf("(func")).replace('$f (export "f")', '$g (export "g")');
    const text = PRESSURE.slice(0, -1) + second;
    await page.getByLabel("Module text").fill(text);
    await settled(page);
    const tab = (name) => page.getByRole("button", { name, exact: true }).click();
    const lists = page.locator(".rows:visible, .chart:visible");
    const scroll = () => lists.evaluateAll((all) => all.map((list) => list.scrollTo(200, 200)));
    const offsets = () => lists.evaluateAll((all) => all.map((list) => list.scrollTop + list.scrollLeft));
    await page.getByLabel("Find a node").fill("i32.mul");
    await scroll();
    for (const name of ["Schedule", "Decisions", "Text"]) await tab(name);
    await scroll();
    await page.getByLabel("Module text").fill(`${text} `);
    await settled(page);
    expect(Math.min(...(await offsets()))).toBeGreaterThanOrEqual(200);
    expect(await page.locator("output").textContent()).toBe("20 found");

    await page.getByLabel("Function", { exact: true }).selectOption("1");
    await settled(page);
    expect([await page.getByLabel("Find a node").inputValue(), await page.locator("output").textContent()]).toEqual([
      "",
      "",
    ]);
    expect(await offsets()).toEqual([0, 0, 0, 0]);
    for (const name of ["Machine code", "Ranges"]) await tab(name);
    expect(await offsets()).toEqual([0, 0, 0, 0]);
  });

  test("cuts off no tool at any width", async () => {
    const page = await open();
    await page
      .locator("[type=file]")
      .setInputFiles({ name: `${"long".repeat(30)}.wat`, mimeType: "", buffer: Buffer.from(MANY) });
    await page.getByLabel("Filter functions").fill("f");
    await page.getByLabel("Find a node").fill("i32");
    for (const width of [1280, 960, 390]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await cutOff(page), `at ${width} px`).toEqual([]);
      await page.getByLabel("Filter functions").click();
      const box = await page.getByRole("listbox", { name: "Matches" }).boundingBox();
      expect(box.x + box.width).toBeLessThanOrEqual(width);
    }
  });

  test("follows the system's theme until it is switched", async () => {
    const page = await open({ colorScheme: "dark" });
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeLessThan(64);
    await page.getByRole("button", { name: "light and dark" }).press("Enter");
    expect(await red()).toBeGreaterThan(192);
  });
});
