// A unit of trees gets every kind of output. In a library each function takes an instance.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { t, Unit } from "../../../host/tree/index";
import { C_TARGETS, linkProgram, runLinked } from "../../runtime/library/toolchain";
import { gyre, importBuilt, TARGETS, temporaryDirectory } from "../../support";

/** `twice` doubles what the host gives, through a closure. An overflow leaves the rest to the host. */
function encodeUnit() {
  const unit = new Unit({ memoryBytes: 64 });
  const give = unit.import("host", "give", [], "i32");
  unit.setDeoptimizer(unit.import("host", "resume", ["address", "address"], "i64"));
  const double = unit.declare("double", [], "i32");
  unit.add(double.define(() => t.checkpoint(9, t.slot("i32", 0, 0).mulChecked(2))));
  const call = t.callClosure("i32", t.closure(double, t.memory().add(16)), []);
  unit.add(unit.declare("twice", [], "i32", { export: true }).define(() => t.scope(t.memory(), [give.call()], call)));
  unit.add(unit.declare("raise", [], "none", { export: true }).define(() => t.throw(5)));
  const endless = unit.declare("endless", [], "i32", { export: true });
  unit.add(endless.define(() => endless.call().add(1)));
  return unit.encode();
}

const DRIVER = `#include <stdio.h>
#include "unit.h"
static int32_t given;
static gyre_status give(void *user, guest_instance *instance, int32_t *result) { *result = given; return GYRE_OK; }
static gyre_status resume(void *user, guest_instance *instance, int64_t description, int64_t values, int64_t *result) {
  *result = -(int64_t)((const uint32_t *)description)[4];
  return GYRE_OK;
}
int main(void) {
  gyre_store *store;
  guest_instance *instance;
  guest_imports imports = {.import_host_give.callback = give, .import_host_resume.callback = resume};
  int32_t small, large;
  if (guest_store_create(&store) || guest_instance_create(store, &imports, NULL, &instance)) return 1;
  given = 21;
  if (guest_call_twice(instance, &small)) return 2;
  given = 1 << 30;
  if (guest_call_twice(instance, &large)) return 3;
  printf("%d %d\\n", small, large);
  return guest_call_raise(instance) != GYRE_UNCAUGHT_EXCEPTION || guest_call_endless(instance, &small) != GYRE_STACK_OVERFLOW;
}`;

describe.for(TARGETS)("for %s", (target) => {
  const build = (emit: string, output: string) =>
    gyre(["build", "-", "--trust-trees", "--emit", emit, "--target", target, "-q", "-o", output], {
      input: encodeUnit(),
    });

  test.skipIf(!C_TARGETS.includes(target))("C calls an object, and is its deoptimizer", async () => {
    const cwd = temporaryDirectory({ "main.c": DRIVER });
    expect(await build("obj", join(cwd, "unit.o"))).toMatchObject({ status: 0, stderr: "" });
    const program = linkProgram(target, cwd, ["-Wno-unused-parameter", join(cwd, "main.c"), join(cwd, "unit.o")]);
    expect(runLinked(target, program)).toMatchObject({ status: 0, stdout: "42 -9\n" });
  });

  test.for(["so", "asm"])("--emit %s names the trees", async (emit) => {
    const output = join(temporaryDirectory(), "output");
    expect(await build(emit, output)).toMatchObject({ status: 0, stderr: "" });
    expect(readFileSync(output, "latin1")).toContain("double");
  });
});

test("gyre/native loads a unit as it does a module, if it is trusted", async () => {
  const { instantiate } = await importBuilt("native/index.js");
  const imports = { host: { give: () => 4, resume: () => 0n } };
  await expect(instantiate(encodeUnit(), imports)).rejects.toThrow("no sandbox");
  const { instance } = await instantiate(encodeUnit(), imports, { trustTrees: true });
  expect(instance.exports.twice()).toBe(8);
});
