// Nothing but deleting it loses a user's work in the playground.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { requireTool } from "../support";
import { download, playgroundOpener, program, settled } from "./playground";
import { APP, BAD_APP, expectedOutput } from "./workspace";

const TYPED = program("(call $exit (i32.const 41))) (func $other ;; typed: ü€😀\n");
const SETTINGS = { target: "x86_64-linux", level: 2, directories: [] };

const editor = (page) => page.getByLabel("Module text");
const expectText = (page, text) => expect.poll(() => editor(page).inputValue(), { timeout: 20_000 }).toBe(text);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const linkOf = (content) => `#module=${deflateSync(JSON.stringify(content)).toString("base64url")}`;
const openFile = (page, name, content) =>
  page.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });

async function chooseOptions(page) {
  await page.getByLabel("Target").selectOption("aarch64-linux");
  await page.getByLabel("Level").selectOption("-O1");
  await page.getByLabel("Function", { exact: true }).selectOption("2");
  await press(page, "Directories…");
  await page.keyboard.type("data");
  await press(page, "Done");
}

async function expectOptions(page) {
  await settled(page);
  const values = ["Target", "Level", "Function"].map((name) => page.getByLabel(name, { exact: true }).inputValue());
  expect(await Promise.all(values)).toEqual(["aarch64-linux", "-O1", "2"]);
  expect(await page.locator(".grants").textContent()).toBe("--dir data");
}

describe.skipIf(!requireTool("chromium"))("the playground's drafts", () => {
  const openPlayground = playgroundOpener();

  async function open(options = {}) {
    const page = await openPlayground(options);
    await editor(page).fill(TYPED);
    return page;
  }

  async function newTab(page, url = page.url()) {
    const tab = await page.context().newPage();
    await tab.goto(url);
    return tab;
  }

  test("outlast a reload right after a key, Back, and the tab", async () => {
    const page = await open();
    await chooseOptions(page);
    await editor(page).press("Space");
    await page.reload();
    await expectText(page, `${TYPED} `);
    await expectOptions(page);
    await page.goto(`${page.url()}style.css`);
    await page.goBack();
    await expectText(page, `${TYPED} `);
    await expectOptions(await newTab(page));
  });

  test("are not overwritten by another tab", async () => {
    const page = await open();
    const tab = await newTab(page);
    await editor(tab).fill("(module) ;; second");
    await editor(page).fill("(module) ;; first");
    await Promise.all([page.reload(), tab.reload()]);
    await expectText(page, "(module) ;; first");
    await expectText(tab, "(module) ;; second");
  });

  test("come back when an opening is undone, also after a reload", async () => {
    const page = await open();
    await openFile(page, "broken.wat", "(module");
    await expectText(page, "(module");
    await editor(page).press("Control+z");
    await expectText(page, TYPED);
    await openFile(page, "app.wasm", APP);
    await expectText(page, "");
    await page.reload();
    await press(page, "Undo open");
    await expectText(page, TYPED);
  });

  test("stay when a file is refused", async () => {
    const page = await open();
    for (const [name, content, reason] of [
      ["picture.png", "\x89PNG\r\n", /^Cannot open picture\.png: \w/],
      ["bad.wasm", BAD_APP, /^Cannot open bad\.wasm: .*type mismatch/],
    ]) {
      await openFile(page, name, content);
      await page.getByText(reason).waitFor();
      expect(await editor(page).inputValue()).toBe(TYPED);
    }
    expect(await page.getByLabel("Kept modules").locator("option").allTextContents()).toEqual([
      "mandelbrot.wat, edited",
    ]);
  });

  test("keep a binary through keys and a reload", async () => {
    const page = await open();
    await openFile(page, "app.wasm", APP);
    await expectText(page, "");
    await editor(page).focus();
    for (const key of ["x", "Enter", "Backspace"]) await page.keyboard.press(key);
    await page.reload();
    expect(readFileSync(await (await download(page)).path()).equals(expectedOutput("x86_64-linux"))).toBe(true);
  });

  test("make room by dropping only what was never edited, and ask before deleting the rest", async () => {
    const page = await open();
    for (let i = 0; i < 10; i++) {
      await openFile(page, `${i}.wat`, `(module) ;; ${i}`);
      await expectText(page, `(module) ;; ${i}`);
    }
    const menu = page.getByLabel("Kept modules");
    await menu.focus();
    expect(await menu.locator("option").count()).toBe(9);
    await menu.selectOption({ index: 8 });
    await expectText(page, TYPED);
    page.once("dialog", (dialog) => dialog.dismiss());
    await press(page, "Delete");
    expect(await editor(page).inputValue()).toBe(TYPED);
    page.once("dialog", (dialog) => dialog.accept());
    await press(page, "Delete");
    await expectText(page, "(module) ;; 9");
  });

  test("say when storage is full, and hold the page back", async () => {
    const page = await open();
    await page.evaluate(() => {
      for (let size = 1 << 23, key = 0; size >= 1; ) {
        try {
          localStorage.setItem(`filler${key++}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    const longer = `${TYPED} ;; ${"more ".repeat(20)}`;
    await editor(page).fill(longer);
    expect(await page.getByRole("alert").textContent()).toContain("will not outlast the page");
    await press(page, "New");
    await press(page, "Undo open");
    await expectText(page, longer);
    const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    expect(dialog.type()).toBe("beforeunload");
    await dialog.accept();
  });

  test("travel in a link, which replaces none", async () => {
    const sender = await open({ permissions: ["clipboard-read", "clipboard-write"] });
    await chooseOptions(sender);
    await press(sender, "Share");
    const link = await sender.getByLabel("Link", { exact: true }).inputValue();
    expect(await sender.evaluate(() => navigator.clipboard.readText())).toBe(link);

    const receiver = await openPlayground();
    await editor(receiver).fill("(module) ;; mine");
    const tab = await newTab(receiver, receiver.url() + new URL(link).hash);
    await expectText(tab, TYPED);
    await expectOptions(tab);
    await tab.reload();
    await press(tab, "Undo open");
    await expectText(tab, "(module) ;; mine");
  });

  test("from a link are only text, and a bad link changes nothing", async () => {
    const page = await open();
    const follow = (hash) => page.evaluate((hash) => location.assign(hash), hash);
    const markup = '</textarea><img src=x onerror="document.title=1">';
    const good = linkOf({
      text: markup,
      settings: { ...SETTINGS, directories: [{ host: markup, guest: "", readOnly: false }] },
    });
    for (const [hash, reason] of [
      [good.slice(0, -9), "cut short or damaged"],
      [linkOf({ text: " ".repeat(20_000_000), settings: SETTINGS }), "at most 65,536 bytes"],
      [linkOf({ text: "", settings: { ...SETTINGS, level: "2" } }), "cut short or damaged"],
      [linkOf({ text: " ".repeat(65_536), settings: SETTINGS }), "at most 65,536 bytes"],
      [linkOf(null), "cut short or damaged"],
    ]) {
      await follow(hash);
      await page.getByText(new RegExp(`^Cannot open the link: .*${reason}`)).waitFor();
      expect(await editor(page).inputValue()).toBe(TYPED);
    }
    await follow(good);
    await expectText(page, markup);
    expect(await page.locator(".grants").textContent()).toBe(`--dir ${markup}`);
    expect(await page.locator("img").count()).toBe(0);

    await editor(page).fill(" ".repeat(65_536));
    await press(page, "Share");
    await page.getByText(/^Cannot make a link: a link carries at most 65,536 bytes/).waitFor();
  });
});
