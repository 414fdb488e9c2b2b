// The standard streams on Windows: files, pipes and consoles.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { buildHelper, run, runOn, starter, WINDOWS } from "../../../support";
import { HAS_MINGW, SILENT_SUCCESS } from "../../library/toolchain";
import { hasCompiler, PASSED, Program, sandbox, shell } from "../sandbox";

const ENDED_BY_PIPE = { status: 141, stderr: "" };

describe.skipIf(!hasCompiler || !HAS_MINGW)("the standard streams on Windows", () => {
  const adversity = new Program("adversity", WINDOWS, false);
  const program = new Program("windows", WINDOWS, false);
  const runIn = (command: string, scene: string) => adversity.run([scene], { through: shell(command) });

  async function runWith(way: string, guest: Program, scene: string, cwd = sandbox()) {
    const helper = buildHelper([join(import.meta.dirname, "odd-streams.c")]);
    return runOn(WINDOWS, helper, [way, `"Z:${await guest.executable()}" "${scene}"`], { cwd });
  }

  async function runOnConsole(scene: string, typed = "") {
    const cwd = sandbox();
    writeFileSync(join(cwd, "typed"), typed, "utf16le");
    expect(await runWith("console", program, scene, cwd)).toMatchObject(PASSED);
    return cwd;
  }

  it("carry every byte as it is", async () => {
    const cwd = sandbox();
    const input = Buffer.concat([Buffer.from("\r\n\n\x1a"), Buffer.from(Array.from({ length: 100_000 }, (_, i) => i))]);
    const through = shell('cat | "$@" | cat >copy');
    expect(await program.run(["copy the input in parts"], { cwd, input, through })).toMatchObject(PASSED);
    expect(readFileSync(join(cwd, "copy")).equals(input)).toBe(true);
  });

  it("have a file's type and size, and seek in it", async () => {
    const result = await runIn('"$@" <box/file >box/log && cat box/log', "seek in the streams");
    expect(result).toMatchObject({ ...PASSED, stdout: "aXc" });
  });

  it("do not seek in a pipe", async () => {
    expect(await runIn('echo | "$@"', "fail to seek in the input")).toMatchObject(PASSED);
  });

  it("give ENOSPC on a full disk", async () => {
    expect(await runIn('"$@" >/dev/full', "write to a full disk")).toMatchObject(PASSED);
  });

  it("end the process quietly once nobody reads", async () => {
    const scene = "write until it fails";
    expect(await runIn('"$@" | head -n 1', scene)).toMatchObject(ENDED_BY_PIPE);
    const [wine, ...rest] = [...starter("unread"), await adversity.executable(), scene];
    expect(run(wine, rest, { cwd: sandbox() })).toMatchObject(ENDED_BY_PIPE);
  });

  it("stand for nothing if they are missing or closed", async () => {
    expect(await runWith("missing", adversity, "use the streams beside an open file")).toMatchObject(SILENT_SUCCESS);
  });

  it("may be overlapped, outlast an empty write, and send several buffers as one message", async () => {
    const result = await runWith("messages", program, "copy the input in parts");
    expect(result).toMatchObject({ ...PASSED, stdout: "[first][second]" });
  });

  it("show characters on a console that are split between writes, and leave its mode and code page alone", async () => {
    const cwd = await runOnConsole("write to the console");
    expect(readFileSync(join(cwd, "screen"), "utf16le")).toMatch(/^é語 \ufffd\|Ω\|€{2000}[^€]/);
  });

  it("read a console's lines as UTF-8, up to a Ctrl+Z", async () => {
    // The runtime reads 256 units at a time: these lines are cut in their ending, and in a surrogate pair.
    const long = "é".repeat(255);
    const cwd = await runOnConsole("record what is typed", `añ語\r\r${long}\r${long}😀\rab\x1acd\r\x1a\rlater\r`);
    expect(readFileSync(join(cwd, "box/log"), "utf8")).toBe(`añ語\n\n${long}\n${long}😀\nab`);
  });
});
