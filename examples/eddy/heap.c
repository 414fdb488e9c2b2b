/* The heap, and Cheney's copying collector. Its roots are the globals, the interpreter's registers, and whatever libgyre
   finds in the frames of compiled code. */

#include "eddy.h"
#include <stdlib.h>
#include <string.h>

/* A space costs only what is used of it. Between collections a program may allocate what is live, and this much more. */
enum { SPACE_BYTES = 1 << 29, SLACK_BYTES = 1 << 22 };

const Object false_object = {BOOLEAN, 0}, true_object = {BOOLEAN, 0};
char *heap_next, *heap_limit;
Value *stack_top, *stack_high_water;

static char *space, *other_space;
static Value stack[STACK_VALUES];

void start_heap(void) {
  if (!space) space = malloc(SPACE_BYTES), other_space = malloc(SPACE_BYTES);
  if (!space || !other_space) fail(0, "out of memory");
  heap_next = space;
  heap_limit = space + (options.collects_always ? 0 : SLACK_BYTES);
  memset(stack, 0, sizeof stack);
  stack_top = stack_high_water = stack;
}

void extend_stack(void) {
  if (stack_top > stack + STACK_VALUES - MAX_REGISTERS) fail(0, "call stack exhausted");
  stack_high_water = stack_top;
}

static size_t size_of(Kind kind, int64_t length) {
  return sizeof(Object) + (kind == STRING ? (length + 7) / 8 : length) * sizeof(Value);
}

bool may_move(Value value) { return !is_integer(value) && (uintptr_t)object_of(value) - (uintptr_t)space < SPACE_BYTES; }

/* A moved object leaves its new value in place of its length. */
static Value moved(Value value) {
  if (!may_move(value)) return value;
  Object *object = object_of(value);
  if (object->kind != MOVED) {
    size_t bytes = size_of(object->kind, untag(object->length));
    object->length = value_of(memcpy(heap_next, object, bytes));
    object->kind = MOVED;
    heap_next += bytes;
  }
  return object->length;
}

static void move_root(void *data, void **root) {
  (void)data;
  *root = (void *)moved((Value)*root);
}

static void collect(void) {
  size_t used_bytes = heap_next - space;
  heap_next = other_space;
  for (int i = 0; i < program.global_count; i++) program.globals[i].value = moved(program.globals[i].value);
  for (Value *root = stack; root < stack_top; root++) *root = moved(*root);
  if (jit) gyre_jit_visit_roots(jit, move_root, NULL);

  for (char *scan = other_space; scan < heap_next;) {
    Object *object = (Object *)scan;
    int64_t length = untag(object->length);
    for (int64_t i = 0; object->kind != STRING && i < length; i++) object->items[i] = moved(object->items[i]);
    scan += size_of(object->kind, length);
  }

  /* A call does not clear its registers, so it must not find old addresses in them. */
  memset(stack_top, 0, (stack_high_water - stack_top) * sizeof(Value));
  /* Nor should a root that was missed go on working by luck. */
  if (options.collects_always) memset(space, 0xff, used_bytes);
  char *emptied = space;
  space = other_space;
  other_space = emptied;
  statistics.collections++;
}

Value allocate(size_t bytes) {
  if (bytes > (size_t)(heap_limit - heap_next)) {
    collect();
    size_t live_bytes = heap_next - space, spare_bytes = options.collects_always ? 0 : live_bytes + SLACK_BYTES;
    if (live_bytes + bytes + spare_bytes > SPACE_BYTES) fail(0, "out of memory");
    heap_limit = heap_next + bytes + spare_bytes;
  }
  heap_next += bytes;
  return value_of((Object *)(heap_next - bytes));
}

Value new_object(Kind kind, int64_t length) {
  if (length > SPACE_BYTES) fail(0, "out of memory");
  Value value = allocate(size_of(kind, length));
  *object_of(value) = (Object){kind, tag(length)};
  return value;
}

Value new_object_keeping(Kind kind, int64_t length, Value *first, Value *second) {
  Value *kept = stack_top;
  set_stack_top(kept + 2);
  kept[0] = *first, kept[1] = *second;
  Value value = new_object(kind, length);
  *first = kept[0], *second = kept[1];
  stack_top = kept;
  return value;
}

/* It lies outside the heap, so code may hold its address. It must not refer to anything that moves. */
Value new_permanent(Kind kind, int64_t length, const void *items) {
  Object *object = malloc(size_of(kind, length));
  if (!object) fail(0, "out of memory");
  *object = (Object){kind, tag(length)};
  memcpy(object->items, items, kind == STRING ? (size_t)length : length * sizeof(Value));
  return value_of(object);
}
