/* Moves execution between the tiers: up when a function or a loop is hot, and down when code loses a bet. */

#include "eddy.h"
#include <string.h>

/* The code of each loop that has been entered and is still running, from the innermost. */
typedef struct Entry {
  gyre_jit_code *code;
  struct Entry *outer;
} Entry;

gyre_jit *jit;
static gyre_jit_function *allocator;
static Entry *entries;

static void check(gyre_status status) {
  if (status != GYRE_OK) fail(0, "%s", gyre_jit_message(jit));
}

/* `loop` is a label, or 0 for the whole function. */
static gyre_jit_code *compile(gyre_tree *tree, gyre_node *root, uint32_t loop) {
  gyre_jit_code *code = loop ? gyre_jit_compile_entry(tree, root, loop) : gyre_jit_compile(tree, root);
  if (!code) fail(0, "%s", gyre_t_error(tree));
  gyre_t_free(tree);
  return code;
}

/* ---- Up ---- */

/* As deep as libgyre inlines. */
enum { MOST_INLINING_DEPTH = 4 };

/* Only a function that has code can be inlined, and a callee tends to get hot just after its caller. */
static void compile_small_callees(const Function *function, int depth);

static void compile_function(Function *function, int depth) {
  compile_small_callees(function, depth);
  if (function->code) return; /* it is among its callees' callees */
  gyre_tree *tree = gyre_t_new(function->declaration);
  function->code = compile(tree, translate(tree, function, allocator), 0);
  statistics.compilations++;
}

static void compile_small_callees(const Function *function, int depth) {
  for (int i = 0; i < function->instruction_count && depth < MOST_INLINING_DEPTH; i++) {
    Function *callee = function->instructions[i].is_general ? NULL : function->instructions[i].callee;
    if (callee && callee != function && !callee->code && is_small(callee)) compile_function(callee, depth + 1);
  }
}

Value call_code(Function *function, const Value *registers) {
  if (!function->code) compile_function(function, 0);
  gyre_word words[2 + function->arity];
  words[0].i64 = 0; /* Eddy has no use for the context */
  memcpy(words + 1, registers, (1 + function->arity) * sizeof(Value));
  check(gyre_jit_call(function->declaration, words));
  return words[0].i64;
}

/* Runs the rest of the function. Its next call gets code of its own, so an entry serves only once. */
Value enter_loop(Function *function, const Value *registers, int header) {
  compile_small_callees(function, 0);
  gyre_tree *tree = gyre_t_new(function->declaration);
  Entry entry = {compile(tree, translate(tree, function, allocator), header + 1), entries};
  gyre_jit_frame *frame = gyre_jit_new_frame(entry.code);
  if (!frame) fail(0, "out of memory");
  memcpy(frame->locals, registers, frame->local_count * sizeof(Value));
  statistics.entries++;

  gyre_word result;
  entries = &entry;
  check(gyre_jit_enter(entry.code, frame, &result));
  entries = entry.outer;
  gyre_jit_free_frame(frame);
  gyre_jit_free_code(entry.code);
  return result.i64;
}

/* ---- Down ---- */

/* What code reaches when it calls a function that has none. */
static gyre_status run_body(void *data, gyre_jit *caller, gyre_word *words) {
  (void)caller;
  Function *function = data;
  Value *registers = stack_top;
  set_stack_top(registers + 1 + function->arity);
  memcpy(registers, words + 1, (1 + function->arity) * sizeof(Value));
  words[0].i64 = call(function, registers);
  stack_top = registers;
  return GYRE_OK;
}

/* Its frames that are waiting in a call will deoptimize as that returns. */
static void discard_code(Function *function) {
  if (!function->code) return;
  gyre_jit_invalidate(function->code);
  gyre_jit_free_code(function->code);
  function->code = NULL;
  function->heat = 0;
}

void discard_all_code(void) {
  for (Function *function = program.functions; function; function = function->next) discard_code(function);
  for (Entry *entry = entries; entry; entry = entry->outer) gyre_jit_invalidate(entry->code);
}

/* `result` is that of the call in which the frame waits, or null if it stands at a failed guard. */
static Value finish_frame(const gyre_jit_frame *frame, const Value *result) {
  Function *function = gyre_jit_data(frame->function);
  Value *registers = stack_top;
  set_stack_top(registers + function->register_count);
  for (size_t i = 0; i < frame->local_count; i++) registers[i] = frame->locals[i].i64;
  if (result) registers[function->instructions[frame->point].a] = *result;
  function->heat = 0;
  Value value = interpret(function, registers, frame->point + (result != NULL));
  stack_top = registers;
  return value;
}

/* The interpreter does the failed instruction again and notes what it sees, so no bet is lost twice. */
static gyre_status deoptimize(void *data, const gyre_jit_exit *exit, gyre_word *words) {
  (void)data;
  size_t depth = exit->frame_count - 1;
  const gyre_jit_frame *innermost = exit->frames[depth];
  Value result;
  statistics.inlined_frames += depth;
  if (exit->cause == GYRE_JIT_GUARD) {
    statistics.failed_guards++;
    for (size_t i = 0; i <= depth; i++) discard_code(gyre_jit_data(exit->frames[i]->function));
    result = finish_frame(innermost, NULL);
  } else {
    statistics.invalidated_frames++;
    result = finish_frame(innermost, &innermost->stack[innermost->stack_count - 1].i64);
  }
  /* The outer frames are roots while they wait. */
  while (depth > 0) result = finish_frame(exit->frames[--depth], &result);
  words[0].i64 = result;
  return GYRE_OK;
}

void start_jit(void) {
  gyre_jit_options jit_options = {.deoptimize = deoptimize, .stack_bytes = 3 << 20, .flags = options.jit_flags};
  if (gyre_jit_new(&jit_options, &jit) != GYRE_OK) fail(0, "cannot start the JIT");
  allocator = gyre_jit_declare(jit, "allocate", "l", "r");
  gyre_tree *tree = gyre_t_new(allocator);
  compile(tree, translate_allocator(tree), 0);

  for (Function *function = program.functions; function; function = function->next) {
    char parameters[MAX_REGISTERS + 1] = "";
    memset(parameters, 'r', 1 + function->arity);
    function->declaration = gyre_jit_declare(jit, function->name, parameters, "r");
    if (!function->declaration) fail(0, "%s", gyre_jit_message(jit));
    function->reference = gyre_jit_reference(function->declaration);
    gyre_jit_set_body(function->declaration, run_body, function);
  }
}
