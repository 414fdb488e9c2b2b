// What a library does in a process that it does not suit, or that has let go of it.

import { join } from "node:path";
import { expect, test } from "vitest";
import { importBuilt, requireTool, run, temporaryDirectory, watToWasm } from "../../support";
import { C_TARGETS, linkProgram, runLinked, writeLibrary } from "./toolchain";

const CREATE = `#include "bare.h"
  int main(void) {
    gyre_store *store;
    return bare_store_create(&store);
  }`;
const UNSUPPORTED = 22;

test.skipIf(process.arch !== "x64" || !requireTool("qemu-x86_64"))("an old processor gets no store", async () => {
  const directory = temporaryDirectory({ "main.c": CREATE });
  const object = await writeLibrary(directory, "(module)", { prefix: "bare" });
  const program = linkProgram("x64", directory, [join(directory, "main.c"), object]);
  const statuses = ["qemu64", "max,-avx2", "max,-abm", "max"].map(
    (cpu) => run("qemu-x86_64", ["-cpu", cpu, program]).status,
  );
  expect(statuses).toEqual([UNSUPPORTED, UNSUPPORTED, UNSUPPORTED, 0]);
});

const RELOAD = `#include <dlfcn.h>
  #include <signal.h>
  #include <unistd.h>
  #include "guest.h"
  #define CALL(name, ...) (__extension__(__typeof__(&name)) dlsym(library, #name))(__VA_ARGS__)
  int main(int count, char **arguments) {
    signal(SIGSEGV, _exit);
    for (int i = 0; i < 2; i++) {
      void *library = dlopen(arguments[count - 1], RTLD_NOW);
      gyre_store *store;
      guest_instance *instance;
      if (CALL(guest_store_create, &store) || CALL(guest_instance_create, store, 0, 0, &instance)) return 1;
      if (CALL(guest_call_fault, instance) != GYRE_MEMORY_OUT_OF_BOUNDS) return 2;
      CALL(guest_store_destroy, store);
      dlclose(library);
    }
    if (write(STDOUT_FILENO, "unloaded", 8) == 8) *(volatile int *)(intptr_t)(4 * count) = 0;
    return 3;
  }`;
const SIGSEGV = 11;

test.each(C_TARGETS)("the handler for guard regions outlasts its library on %s", async (target) => {
  const { compileLibrary } = await importBuilt();
  const module = await watToWasm('(module (memory 0) (func (export "fault") (drop (i32.load (i32.const 0)))))');
  const { code, header } = await compileLibrary(module, { target, guardRegions: true });
  const directory = temporaryDirectory({ "main.c": RELOAD, "guest.h": header, "guest.so": code });
  const program = linkProgram(target, directory, [join(directory, "main.c")]);
  expect(runLinked(target, program, [join(directory, "guest.so")])).toMatchObject({
    status: SIGSEGV,
    stdout: "unloaded",
  });
});
