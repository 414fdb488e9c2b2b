// A plugin for qemu 9 or later that counts the guest's instructions. Its one argument, `out=PATH`, names the file that
// gets their number. Packages of qemu often lack the header, so this declares the little that it needs.

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct { void *scoreboard; size_t offset; } counter;
enum { ADD_INLINE = 0 };

void *qemu_plugin_scoreboard_new(size_t);
uint64_t qemu_plugin_u64_sum(counter);
size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(void *block, int operation, counter, uint64_t);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, void *block));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t id, void *user), void *user);

int qemu_plugin_version = 2;
static counter executed;

static void instrument(uint64_t id, void *block) {
  qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(block, ADD_INLINE, executed, qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id, void *file) {
  fprintf(file, "%" PRIu64 "\n", qemu_plugin_u64_sum(executed));
  fclose(file);
}

int qemu_plugin_install(uint64_t id, const void *information, int count, char **arguments) {
  FILE *file = count == 1 && strncmp(arguments[0], "out=", 4) == 0 ? fopen(arguments[0] + 4, "w") : NULL;
  if (!file) return 1;
  executed.scoreboard = qemu_plugin_scoreboard_new(sizeof(uint64_t));
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  qemu_plugin_register_atexit_cb(id, report, file);
  return 0;
}
