// How a fresh clone gets an outside suite. A local repository stands in for the real one.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ROOT } from "../../scripts/files.mjs";
import { locateSuite, requireSuite, requireTool, run, temporaryDirectory } from "../support";

describe.skipIf(!requireTool("git"))("a suite", () => {
  /** Its pinned revision is not the newest. */
  function setUp() {
    const origin = temporaryDirectory();
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const git = (...args) => run("git", [...identity, ...args], { cwd: origin }).stdout.trim();
    git("init");
    const [revision] = ["pinned", "newer"].map((content) => {
      writeFileSync(join(origin, "a.wast"), content);
      git("add", ".");
      git("commit", "-m", content);
      return git("rev-parse", "HEAD");
    });
    const cacheHome = temporaryDirectory();
    const repository = pathToFileURL(origin).href;
    const suite = { name: "demo", repository, revision, variable: "DEMO", offlineCopy: join(origin, "absent") };
    const env = { PATH: process.env.PATH, XDG_CACHE_HOME: cacheHome };
    return { origin, suite, env, cache: join(cacheHome, "gyre/suites") };
  }

  test("is fetched at its pinned revision, once", () => {
    const { origin, suite, env, cache } = setUp();
    const directory = locateSuite(suite, env);
    expect(readFileSync(join(directory, "a.wast"), "utf8")).toBe("pinned");
    expect(readdirSync(cache).map((name) => join(cache, name))).toEqual([directory]);
    rmSync(origin, { recursive: true });
    expect(locateSuite(suite, env)).toBe(directory);
  });

  test("is cached outside the checkout, though the tests' own cache is inside", () => {
    const { suite, env } = setUp();
    expect(process.env.XDG_CACHE_HOME).toContain(ROOT);
    expect(process.env.USER_CACHE_HOME).not.toContain(ROOT);
    expect(locateSuite(suite, { ...process.env, USER_CACHE_HOME: env.XDG_CACHE_HOME })).toContain(env.XDG_CACHE_HOME);
  });

  test("is not fetched where there is a copy", () => {
    const { suite, env } = setUp();
    const [offlineCopy, chosen] = [temporaryDirectory(), temporaryDirectory()];
    expect(locateSuite({ ...suite, offlineCopy }, env)).toBe(offlineCopy);
    expect(locateSuite({ ...suite, offlineCopy }, { ...env, DEMO: chosen })).toBe(chosen);
    expect(() => locateSuite(suite, { ...env, DEMO: suite.offlineCopy })).toThrow(/^DEMO names .*does not exist$/);
    expect(readdirSync(env.XDG_CACHE_HOME)).toEqual([]);
  });

  test("that cannot be fetched skips with git's reason, fails in CI, and leaves nothing behind", () => {
    const { origin, suite, env, cache } = setUp();
    rmSync(origin, { recursive: true });
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => {
      warn.mockRestore();
      vi.unstubAllEnvs();
    });
    vi.stubEnv("USER_CACHE_HOME", env.XDG_CACHE_HOME).stubEnv("LC_ALL", "C").stubEnv("CI", "");
    expect(requireSuite(suite)).toBeUndefined();
    expect(warn.mock.lastCall[0]).toMatch(/cannot fetch file:.*not appear to be a git repository.*DEMO.*skipping/);
    vi.stubEnv("CI", "1");
    expect(() => requireSuite(suite)).toThrow("CI may not skip");
    expect(readdirSync(cache)).toEqual([]);
  });
});
