// A session of the WIT with a C program as its host, which is how a JIT's code runs on a foreign target.

import { join } from "node:path";
import { expect, test } from "vitest";
import { Declaration, t } from "../../../host/tree/index";
import { Records } from "../../../host/tree/records";
import { C_TARGETS, linkProgram, runLinked } from "../../runtime/library/toolchain";
import { importBuilt, temporaryDirectory } from "../../support";

const STATE = 0x20_0000_0000n;
const MEMORY = STATE + (1n << 20n);

const { library } = await importBuilt("node/library.js");
const core = await library.core();
const HOME = {};
const resume = new Declaration(HOME, 0, "resume", ["address", "address"], "i64");
const host = new Declaration(HOME, 1, "host", ["i32"], "i32");
const sum = new Declaration(HOME, 2, "sum", ["i32"], "i32");

function createSession(target?: string) {
  return library.withOptions(core, { target }, (options) => new core.jit.Session(options, STATE, MEMORY));
}

const HOST = `#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include "pieces.h"
#define MAP(piece) map(piece, sizeof piece)
typedef int Enter(void *, uint64_t *, void *, void *, void *, void *);
typedef Enter *Start(int (*)(size_t, void *, uint64_t *), size_t);

static void *map(const unsigned char *bytes, size_t size) {
  char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(pages, bytes, size);
  mprotect(pages, size, PROT_READ | PROT_EXEC);
  __builtin___clear_cache(pages, pages + size);
  return pages;
}

/* The deoptimizer gives the value on top of the stack, the third. The other throws or invalidates. */
static int callback(size_t function, void *state, uint64_t *cells) {
  int32_t mode = (int32_t)cells[1];
  (void)state;
  cells[0] = function == 0 ? 1000 + (uint64_t)((uint32_t *)cells[2])[4] : 10;
  if (function == 1) *(int32_t *)${MEMORY} = mode == 2;
  return function == 1 && mode == 1 ? 14 : 0;
}

int main(void) {
  void **state = mmap((void *)${STATE}, 2 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  Enter *enter = ((Start *)(uintptr_t)MAP(runtime))(callback, 65536);
  state[512] = MAP(resume);
  state[513] = MAP(host);
  state[514] = MAP(sum);
  for (uint64_t mode = 0; mode < 4; mode++) {
    uint64_t cells[2] = {0, mode};
    int status = enter(state[514], cells, NULL, NULL, state, MAP(invoker));
    printf("%d %d, ", status, (int)cells[0]);
  }
  return 0;
}`;

test.for(C_TARGETS)("on %s a host sees results, exceptions, invalidation and a stack overflow", (target) => {
  const session = createSession(target);
  const body = sum.define((_, mode) =>
    t.conditional(mode.eq(3), sum.call([3]), t.i32(5).add(host.call([mode], { resume: 0 }))),
  );
  session.add(new Records().function(resume, false).function(host, false).deoptimizer(resume).encode());
  const pieces = {
    sum: session.add(new Records().function(sum, false).body(body, { watch: 0 }).encode()).bytes,
    runtime: session.runtime(),
    invoker: session.invoker(sum.index, false),
    resume: session.callback(resume.index),
    host: session.callback(host.index),
  };
  const arrays = Object.entries(pieces).map(([name, bytes]) => `static const unsigned char ${name}[] = {${bytes}};\n`);
  const directory = temporaryDirectory({ "pieces.h": arrays.join(""), "host.c": HOST });
  const program = linkProgram(target, directory, [join(directory, "host.c")]);
  expect(runLinked(target, program)).toMatchObject({ status: 0, stdout: "0 15, 14 10, 0 1010, 10 0, " });
});

test("a unit that a session refuses declares nothing", () => {
  const session = createSession();
  const first = new Declaration(HOME, 0, "first", [], "none");
  const empty = first.define(() => []);
  const add = (more) => () => core.call(() => session.add(more(new Records().function(first, false)).encode()));
  expect(add((records) => records.body(empty, {}).body(empty, {}))).toThrow("one body or entry at a time");
  expect(add((records) => records.memory(1))).toThrow("no imports, memory or data");
  expect(add((records) => records.import("host", first))).toThrow("no imports, memory or data");
  expect(
    add((records) =>
      records.body(
        first.define(() => t.return(t.i32(1))),
        {},
      ),
    ),
  ).toThrow("must give no value");
  expect(() => core.call(() => session.callback(0))).toThrow("not among the session's 0");
  expect(add((records) => records.body(empty, {}))().bytes.length).toBeGreaterThan(0);
});
