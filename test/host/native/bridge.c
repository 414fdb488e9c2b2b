// Stands in for Node, so that the bridge of either target can run here: host SCENARIO BRIDGE.

#include <assert.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "guest.h"

// Where a library's code keeps its context, and where an engine may keep anything.
#ifdef __aarch64__
register uintptr_t pinned __asm__("x27");
#else
register uintptr_t pinned __asm__("r15");
#endif

enum { CODE, ARGUMENT, CALLBACK_ADDRESS = 9, STORE, STATUS = 12, TOP, DEPTH, CALLBACK_ID, CHOSEN_LEVEL = 19 };
enum { NAPI_OK, NAPI_PENDING_EXCEPTION = 10 };
enum { STACK_BYTES = 256 << 20 };
typedef void *function(void *environment, void *call);

static union { double number; uint64_t bits; } *mailbox;
static function *enter, *resume;
static gyre_store *store;
static int is_terminating;
static volatile int polls;

static int serve(void);
static int do_nothing(void) { return ++polls > 2 && is_terminating ? NAPI_PENDING_EXCEPTION : NAPI_OK; }

void napi_get_cb_info(void *e, void *call, void *count, void **values, void *receiver, void **data) {
  if (data) *data = mailbox;
  if (values) values[0] = do_nothing, values[1] = serve;
}

int napi_call_function(void *e, void *receiver, int (*callee)(void)) { return callee(); }
void napi_create_function(void *e, void *name, size_t length, void *code, void *data, void **result) { *result = code; }
void napi_create_string_utf8(void *e, void *text, size_t length, void **result) { *result = text; }
void napi_create_external_arraybuffer(void *e, void *start) { mailbox = start; }
void napi_create_double(void) {}
void napi_adjust_external_memory(void) {}
void napi_detach_arraybuffer(void) {}
void napi_get_buffer_info(void) {}

void napi_set_property(void *e, void *object, char *key, void *value) {
  if (strcmp(key, "enter") == 0) enter = value;
  if (strcmp(key, "resume") == 0) resume = value;
}

static int calling_guest(size_t id) {
  int (*callback)(size_t, void *, void *) = (void *)(uintptr_t)mailbox[CALLBACK_ADDRESS].number;
  uintptr_t outer = pinned;
  pinned = id;
  int status = callback(id, NULL, &outer);
  assert(pinned == id);
  pinned = outer;
  return status + 100;
}

static int looping_guest(size_t count) {
  while (polls < count) {}
  return polls >= count;
}

static int endless_guest(size_t instance) { return guest_call_spin((guest_instance *)instance); }

static int run(int (*guest)(size_t), size_t argument) {
  uint64_t top = mailbox[TOP].bits, depth = mailbox[DEPTH].bits;
  uintptr_t outer = pinned;
  mailbox[CODE].number = (uintptr_t)guest;
  mailbox[ARGUMENT].number = argument;
  pinned = 1000 + argument;
  mailbox[STORE].number = (uintptr_t)store;
  enter(NULL, NULL);
  if (mailbox[DEPTH].bits != depth && serve() != NAPI_OK) return pinned = outer, -1;
  assert(pinned == 1000 + argument && mailbox[TOP].bits == top && mailbox[DEPTH].bits == depth);
  pinned = outer;
  return (int)mailbox[STATUS].bits;
}

// Each callback calls the guest again, until the id is 0.
static int serve(void) {
  size_t id = mailbox[CALLBACK_ID].bits, level = mailbox[DEPTH].bits - 1;
  uintptr_t outer = pinned;
  mailbox[STATUS].bits = id > 0 ? run(calling_guest, id - 1) : 7;
  if (is_terminating) return NAPI_PENDING_EXCEPTION;
  pinned = 2000 + id;
  mailbox[CHOSEN_LEVEL].bits = level;
  resume(NULL, NULL);
  assert(pinned == 2000 + id && mailbox[DEPTH].bits == level);
  pinned = outer;
  return NAPI_OK;
}

int main(int count, char **words) {
  const char *scenario = words[count - 2];
  function *initialize = dlsym(dlopen(words[count - 1], RTLD_NOW), "napi_register_module_v1");
  initialize(NULL, NULL);
  mailbox[TOP].bits = STACK_BYTES;
  guest_instance *instance;
  assert(guest_store_create(&store) == GYRE_OK);
  guest_store_limit_stack(store, 1 << 20);
  assert(guest_instance_create(store, NULL, NULL, &instance) == GYRE_OK);
  is_terminating = strcmp(scenario, "terminate") == 0 || strcmp(scenario, "stop") == 0;
  if (strcmp(scenario, "stop") == 0) printf("%d", run(endless_guest, (size_t)instance) == GYRE_INTERRUPTED);
  else printf("%d", run(strcmp(scenario, "loop") == 0 ? looping_guest : calling_guest, 12));
  return guest_store_destroy(store);
}
