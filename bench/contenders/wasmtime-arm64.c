// Compiles the module on standard input with wasmtime's C API, and writes the ELF image to standard output.

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct { size_t size; char *data; } bytes;

void *wasm_config_new(void), *wasmtime_config_target_set(void *, const char *), *wasm_engine_new_with_config(void *);
void wasmtime_config_parallel_compilation_set(void *, _Bool), wasmtime_error_message(void *, bytes *);
void *wasmtime_module_new(void *engine, const void *, size_t, void **module), *wasmtime_module_serialize(void *, bytes *);

static void check(void *error) {
  if (!error) return;
  bytes message;
  wasmtime_error_message(error, &message);
  fprintf(stderr, "%.*s\n", (int)message.size, message.data);
  exit(1);
}

int main(void) {
  struct stat input;
  if (fstat(0, &input) != 0) return 1;
  void *source = malloc(input.st_size), *config = wasm_config_new(), *module;
  size_t size = fread(source, 1, input.st_size, stdin);
  // Naming the target keeps it to ARMv8.0-A, as Gyre is, whatever the emulator offers.
  check(wasmtime_config_target_set(config, "aarch64-unknown-linux-gnu"));
  wasmtime_config_parallel_compilation_set(config, 0);
  check(wasmtime_module_new(wasm_engine_new_with_config(config), source, size, &module));
  bytes image;
  check(wasmtime_module_serialize(module, &image));
  return fwrite(image.data, 1, image.size, stdout) != image.size;
}
