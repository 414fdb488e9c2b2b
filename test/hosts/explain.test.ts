import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { HOSTILE, HUGE, NEST, PRESSURE } from "../inspect/modules";
import { gyre, requireTool, temporaryDirectory } from "../support";
import { cutOff, markedIn, pageOpener } from "./chromium";

describe.skipIf(!requireTool("chromium"))("the page of gyre explain", () => {
  const openPage = pageOpener();

  async function explain(input, name, ...flags) {
    const path = join(temporaryDirectory(), "page.html");
    const args = ["explain", "-", "--func", name, "-o", path, "--target", "x64", ...flags];
    expect(await gyre(args, { input, profile: "release" })).toMatchObject({ status: 0 });
    return openPage(pathToFileURL(path).href);
  }

  test("marks a node's instruction, source and range, and goes back from each", async () => {
    const page = await explain(NEST, "brightness");
    await page.locator(".canvas .node", { hasText: "multiply" }).first().click();
    expect(await markedIn(page, "Machine code")).toMatch(/^\w+imul [^\n]*$/);
    expect(await markedIn(page, "Source")).toMatch(/i32\.mul$/);
    expect(await page.locator(".piece.marked").count()).toBe(1);
    expect(await page.locator(".story").textContent()).toMatch(/added by loop-copies.*peeled from %\d+/);

    await page.getByRole("option", { name: "i32.load8_u" }).click();
    expect(await page.locator(".canvas .marked", { hasText: "load_memory" }).count()).toBe(2);
    await page.getByRole("option", { name: "cmov" }).first().click();
    expect(await markedIn(page, "Source")).toMatch(/select$/);
    await page.getByRole("button", { name: "Schedule", exact: true }).click();
    expect(await markedIn(page, "Schedule")).toContain("select.i32");
  });

  test("is worked with the keyboard", async () => {
    const page = await explain(NEST, "brightness");
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const passes = await page.locator("button.pass .name").allTextContents();
    await press(...passes.slice(passes.indexOf("load-elimination") + 1).map(() => "["));
    expect(await page.locator(".story").textContent()).toMatch(/Removed by load-elimination.*load_memory/);
    await press("/", ..."multiply", "Enter");
    expect(await page.locator("output").textContent()).toBe("2 of 2");
    await press("Escape", "ArrowLeft");
    expect(await markedIn(page, "Machine code")).toContain("movzx");
    await press("l");
    expect(await page.locator(".folded-loop.marked").count()).toBe(1);
    await page.getByRole("listbox", { name: "Machine code" }).focus();
    await press("Home", "End");
    expect(await markedIn(page, "Machine code")).toContain("call");
  });

  test("gives a pane the room of all, and the others follow its selection", async () => {
    const page = await explain(NEST, "brightness");
    const enlarger = page.getByRole("button", { name: "Enlarge Graph" });
    await enlarger.click();
    expect((await page.locator(".camera").boundingBox()).width).toBeGreaterThan(1400);
    expect(await page.getByRole("listbox").count()).toBe(0);
    await page.locator(".canvas .node", { hasText: "multiply" }).first().click();
    await enlarger.click();
    expect(await markedIn(page, "Machine code")).toContain("imul");
  });

  test("keeps all passes in a narrow window", async () => {
    const page = await explain(NEST, "brightness");
    await page.setViewportSize({ width: 1100, height: 700 });
    const { x, width } = await page.locator(".pass").last().boundingBox();
    expect(x + width).toBeLessThan(1100);
  });

  test("tells which of a line's nodes are gone", async () => {
    const page = await explain(NEST, "brightness");
    await page.getByRole("option", { name: /i32\.load$/ }).click();
    expect(await page.locator(".story").textContent()).toMatch(
      /load_memory.*Not in the graph after schedule.*load_memory/,
    );
  });

  test("gives the reason for a spill", async () => {
    const page = await explain(PRESSURE, "f");
    await page.locator(".chart").evaluate((chart) => chart.scrollTo(chart.scrollWidth / 2, chart.scrollHeight));
    await page.locator(".piece.stack").last().click();
    expect(await page.locator(".story").textContent()).toMatch(/was (split|cut).*is spilled to slot\d+: \w/);
  });

  test.each([
    ["-O2", /was (split|cut).*is spilled to slot\d+: \w/],
    ["-O0", /is spilled to slot\d+: the quick allocator/],
  ])("names the value and the reason of a spill in the code, at %s", async (level, reason) => {
    const page = await explain(PRESSURE, "f", level);
    const spill = page.getByRole("option", { name: /\[rsp.*\], \w+ ?spill %\d+$/ }).nth(2);
    const [, value] = /spill (%\d+)$/.exec(await spill.textContent());
    await spill.click();
    const story = await page.locator(".story").textContent();
    expect(story).toMatch(new RegExp(`^Spills ${value} from r\\w+ to slot\\d+\\.`));
    expect(story).toMatch(reason);
    expect(await markedIn(page, "Source")).toContain("i32.load");
  });

  test("finds instructions as the source spells them, and callees by name", async () => {
    const find = async (page, query) => {
      await page.getByLabel("Find a node").fill(query);
      return `${await page.locator("output").textContent()}: ${await markedIn(page, "Source")}`;
    };
    const nest = await explain(NEST, "brightness");
    expect(await find(nest, "i32.add")).toMatch(/^1 of \d+: .*i32\.add$/);
    expect(await find(nest, "I32.MUL")).toMatch(/^1 of 2: .*i32\.mul$/);
    expect(await find(nest, "clamp")).toMatch(/^1 of \d+: .*i32\.lt_u$/);
    expect(await find(nest, "local.tee")).toMatch(/^1 of 2: .*local\.tee \d$/);
    expect(await find(nest, "absent")).toMatch(/^0 found/);
    // Only the graph knows whom this calls.
    const indirect = await explain(
      `(module (table funcref (elem $target)) (func $target) (func (export "f") (call_indirect (i32.const 0))))`,
      "f",
      "--disable",
      "inlining",
    );
    expect(await find(indirect, "target")).toMatch(/^1 of 1: .*call_indirect/);
  });

  test("cuts off no tool at any width", async () => {
    const page = await explain(PRESSURE.replace("$f (export", `$f (@name "${"long".repeat(40)}") (export`), "0");
    await page.getByLabel("Find a node").fill("i32");
    for (const width of [1280, 960, 390]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await cutOff(page), `at ${width} px`).toEqual([]);
    }
  });

  test("shows a hostile name as text", async () => {
    const page = await explain(HOSTILE, "0");
    const shown = '</script><img src=x onerror="document.title=1">\\1b[31m\\9b\\u{202e}';
    expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(shown);
    expect(await page.title()).toBe(`${shown} · gyre explain`);
    expect(await page.getByRole("option", { name: "call" }).filter({ hasText: shown }).count()).toBe(2);
    expect(await page.locator("img").count()).toBe(0);
  });

  test("says when a graph is too large to draw, and links its text", async () => {
    const page = await explain(HUGE, "f");
    expect(await page.getByRole("note").textContent()).toMatch(/too large to draw \(9,\d+ nodes\)/);
    await page.getByRole("listbox", { name: "Graph as text" }).getByText("multiply").first().click();
    expect(await markedIn(page, "Machine code")).toContain("imul");
  });
});
