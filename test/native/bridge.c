// Stands in for Node, so that the bridge of either target can run here: host BRIDGE.

#include <assert.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

// Where polite code keeps its context, and where an engine may keep anything.
#ifdef __aarch64__
register uintptr_t pinned __asm__("x27");
#else
register uintptr_t pinned __asm__("r15");
#endif

enum { CODE, ARGUMENT, CALLBACK_ADDRESS = 9, STATUS, FRAME, CALLBACK_ID };
typedef void *function(void *environment, void *call);

static union { double number; uint64_t bits; } *mailbox;
static size_t stack_bytes;
static function *enter, *resume;

void napi_get_cb_info(void *e, void *call, void *count, void *values, void *receiver, void **data) { *data = mailbox; }
void napi_create_function(void *e, void *name, size_t length, void *code, void *data, void **result) { *result = code; }
void napi_create_string_utf16(void *e, void *text, size_t length, void **result) { *result = text; }
void napi_detach_arraybuffer(void) {}
void napi_get_buffer_info(void) {}

void napi_create_external_arraybuffer(void *e, void *start, size_t size) {
  mailbox = start;
  stack_bytes = size;
}

void napi_set_property(void *e, void *object, uint16_t *key, void *value) {
  if (key[0] == 'e') enter = value;
  if (key[0] == 'r' && key[3] == 'u') resume = value;
}

static int guest(size_t id) {
  int (*callback)(size_t, void *, void *) = (void *)(uintptr_t)mailbox[CALLBACK_ADDRESS].number;
  uintptr_t outer = pinned;
  pinned = id;
  int status = callback(id, NULL, NULL);
  assert(pinned == id);
  pinned = outer;
  return status + 100;
}

// Each callback calls the guest again, until the id is 0.
static int run(size_t id, uint64_t top) {
  mailbox[CODE].number = (uintptr_t)guest;
  mailbox[ARGUMENT].number = id;
  mailbox[FRAME].bits = top;
  pinned = 1000 + id;
  enter(NULL, NULL);
  assert(pinned == 1000 + id && mailbox[CALLBACK_ID].bits == id);
  uint64_t frame = mailbox[FRAME].bits;
  int status = id > 0 ? run(id - 1, frame - 1024) : 7;
  mailbox[STATUS].bits = status;
  mailbox[FRAME].bits = frame;
  pinned = 2000 + id;
  resume(NULL, NULL);
  assert(pinned == 2000 + id && mailbox[FRAME].bits == 0);
  return (int)mailbox[STATUS].bits;
}

int main(int count, char **words) {
  function *initialize = dlsym(dlopen(words[count - 1], RTLD_NOW), "napi_register_module_v1");
  initialize(NULL, NULL);
  uintptr_t outer = pinned;
  int result = run(3, stack_bytes);
  pinned = outer;
  printf("%d", result);
}
