// Compiles a module or a component through libgyre: compile IN.wasm OUT [TARGET [EMIT]]
//
//   npm run build:native
//   cc -I build/native/x86_64-linux examples/libgyre/compile.c build/native/x86_64-linux/libgyre.a -o compile

#include <stdio.h>
#include <stdlib.h>

#include "gyre.h"

enum { CHUNK_BYTES = 1 << 16 };

static gyre_instance *gyre;

static void stop(const char *subject, const char *problem) {
  fprintf(stderr, "%s: %s\n", subject, problem);
  gyre_instance_destroy(gyre);
  exit(1);
}

// A status says whether the call was made at all. What Gyre thinks of the input is in the call's result.
static void check(gyre_status status) {
  if (status != GYRE_OK) stop("libgyre", gyre_store_message(gyre_instance_store(gyre)));
}

#define TRY(call, result)                                                          \
  do {                                                                             \
    check(call);                                                                   \
    if ((result).is_err) stop("error", (const char *)(result).val.err.message.ptr); \
  } while (0)

static gyre_compiler_own_options_t choose_options(const char *target, const char *emit) {
  gyre_compiler_own_options_t options;
  gyre_compiler_result_void_failure_t done;
  gyre_string_t text;
  check(gyre_compiler_constructor_options(gyre, &options));
  gyre_string_set(&text, target);
  TRY(gyre_compiler_method_options_set_target(gyre, gyre_compiler_borrow_options(options), &text, &done), done);
  gyre_string_set(&text, emit);
  TRY(gyre_compiler_method_options_set_emit(gyre, gyre_compiler_borrow_options(options), &text, &done), done);
  return options;
}

static void feed(gyre_compiler_borrow_compilation_t compilation, const char *path) {
  static uint8_t buffer[CHUNK_BYTES];
  gyre_list_u8_t chunk = {buffer, 0};
  gyre_compiler_result_void_failure_t done;
  FILE *file = fopen(path, "rb");
  if (!file) stop(path, "cannot open it");
  while ((chunk.len = fread(buffer, 1, sizeof buffer, file)) > 0)
    TRY(gyre_compiler_method_compilation_feed(gyre, compilation, &chunk, &done), done);
  if (ferror(file)) stop(path, "cannot read it");
  fclose(file);
}

static void save(gyre_compiler_borrow_compilation_t compilation, size_t size, const char *path) {
  gyre_compiler_result_list_u8_failure_t chunk;
  FILE *file = fopen(path, "wb");
  if (!file) stop(path, "cannot create it");
  for (size_t saved = 0; saved < size;) {
    TRY(gyre_compiler_method_compilation_read(gyre, compilation, CHUNK_BYTES, &chunk), chunk);
    if (fwrite(chunk.val.ok.ptr, chunk.val.ok.len, 1, file) != 1) stop(path, "cannot write it");
    saved += chunk.val.ok.len;
    gyre_compiler_result_list_u8_failure_free(gyre, &chunk);
  }
  if (fclose(file) != 0) stop(path, "cannot write it");
}

int main(int count, char **arguments) {
  if (count < 3) stop("usage", "compile IN.wasm OUT [TARGET [EMIT]]");
  if (gyre_instance_create(NULL, NULL, NULL, &gyre) != GYRE_OK) stop("libgyre", "cannot create an instance");
  gyre_compiler_own_options_t options =
      choose_options(count > 3 ? arguments[3] : "x86_64-linux", count > 4 ? arguments[4] : "exe");
  gyre_compiler_own_compilation_t owned;
  check(gyre_compiler_constructor_compilation(gyre, gyre_compiler_borrow_options(options), &owned));
  gyre_compiler_borrow_compilation_t compilation = gyre_compiler_borrow_compilation(owned);

  gyre_compiler_result_u32_failure_t functions, size;
  feed(compilation, arguments[1]);
  TRY(gyre_compiler_method_compilation_analyze(gyre, compilation, &functions), functions);
  TRY(gyre_compiler_method_compilation_link(gyre, compilation, &size), size);
  save(compilation, size.val.ok, arguments[2]);
  printf("%u functions, %u bytes\n", functions.val.ok, size.val.ok);

  check(gyre_compiler_compilation_drop_own(gyre, owned));
  check(gyre_compiler_options_drop_own(gyre, options));
  return gyre_instance_destroy(gyre);
}
