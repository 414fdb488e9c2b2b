/* libgyre's JIT. docs/libgyre.md explains it, and docs/trees.md what each node means.

   One thread at a time may use a JIT, and a call uses it until it returns, even while it waits in C. Meanwhile others
   may build trees for it, each their own, and prepare them.

   The null of a function or of code that has failed to be made is safe to define, call, install, enter, invalidate or
   free: that does nothing, and gives null or GYRE_BAD_ARGUMENT. */

#ifndef GYRE_JIT
#define GYRE_JIT

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gyre_jit gyre_jit;
/* It lasts as long as its JIT. */
typedef struct gyre_jit_function gyre_jit_function;
typedef struct gyre_jit_code gyre_jit_code;
typedef struct gyre_tree gyre_tree;
/* It lasts as long as its tree, and may stand in any number of places there. */
typedef struct gyre_node gyre_node;

typedef enum gyre_t_type { GYRE_T_NONE, GYRE_T_I32, GYRE_T_I64, GYRE_T_F32, GYRE_T_F64, GYRE_T_REF } gyre_t_type;

typedef union gyre_word {
  int64_t i64;
  int32_t i32;
  float f32;
  double f64;
  void *ref;
} gyre_word;

/* One activation. The types are gyre_t_types, and GYRE_T_NONE for a local that is dead, as are all past local_count. */
typedef struct gyre_jit_frame {
  gyre_jit_function *function;
  uint64_t point;
  size_t local_count;
  size_t stack_count;
  gyre_word *locals;
  gyre_word *stack;
  const uint8_t *local_types;
  const uint8_t *stack_types;
  gyre_word context;
} gyre_jit_frame;

enum { GYRE_JIT_GUARD, GYRE_JIT_RETURN, GYRE_JIT_THROW };

/* Why code has given up. It lasts, and the references in its frames are roots, until the deoptimizer returns. */
typedef struct gyre_jit_exit {
  gyre_jit_code *code;
  uint32_t cause;
  uint32_t reason;
  size_t frame_count;
  gyre_jit_frame **frames; /* the outermost first */
} gyre_jit_exit;

typedef struct gyre_jit_position {
  gyre_jit_function *function;
  const char *file;
  uint32_t line; /* 0 where the tree gives none */
  uint32_t column;
} gyre_jit_position;

/* These two give GYRE_OK with the results in the first words, GYRE_UNCAUGHT_EXCEPTION with an exception in the first, or
   any other status, which passes all handlers. A body finds its context in the first word, and then its arguments. */
typedef gyre_status gyre_jit_body(void *data, gyre_jit *jit, gyre_word *words);
typedef gyre_status gyre_jit_deoptimizer(void *data, const gyre_jit_exit *exit, gyre_word *words);

enum {
  GYRE_JIT_TRACE_CONTEXTS = 1,   /* contexts and closures are references */
  GYRE_JIT_TRACE_EXCEPTIONS = 2, /* so are exceptions */
  GYRE_JIT_COUNT_GUARDS = 4,     /* allows gyre_jit_fail_guard_after, and slows guards down */
  GYRE_JIT_PERF_MAP = 8,         /* names the code in /tmp/perf-PID.map */
  GYRE_JIT_DEBUGGER = 16,        /* tells gdb of the code, with its names and lines */
  GYRE_JIT_VERIFY = 32,
  GYRE_JIT_O0 = 64,
  GYRE_JIT_O1 = 128
};

/* Each field may be 0. */
typedef struct gyre_jit_options {
  gyre_jit_deoptimizer *deoptimize;
  void *data;
  size_t memory_bytes; /* for gyre_t_memory */
  size_t stack_bytes;  /* how far below its outermost call the code may go; 0 for 1 MiB, or what the thread has */
  uint64_t flags;
} gyre_jit_options;

/* options may be null. GYRE_UNSUPPORTED is for a processor that is too old. */
gyre_status gyre_jit_new(const gyre_jit_options *options, gyre_jit **result);
/* Frees its functions, code, trees and frames too. None of its code may be under way. */
void gyre_jit_free(gyre_jit *jit);
/* Why the last function of this part failed. It holds until the next call. Trees have gyre_t_error instead. */
const char *gyre_jit_message(gyre_jit *jit);
void *gyre_jit_memory(gyre_jit *jit);
size_t gyre_jit_code_bytes(gyre_jit *jit);

/* ---- Functions ---- */

/* A letter for each type: i for i32, l for i64, f for f32, d for f64, r for a reference. Null on failure. */
gyre_jit_function *gyre_jit_declare(gyre_jit *jit, const char *name, const char *parameters, const char *results);
/* The body runs whenever the function has no code. It may be null. */
void gyre_jit_set_body(gyre_jit_function *function, gyre_jit_body *body, void *data);
void *gyre_jit_data(gyre_jit_function *function);
const char *gyre_jit_name(gyre_jit_function *function);
/* What gyre_t_function gives, and what a closure starts with. */
void *gyre_jit_reference(gyre_jit_function *function);
/* words holds the context and the arguments, and has room for the results. It comes back as from a body. */
gyre_status gyre_jit_call(gyre_jit_function *function, gyre_word *words);
/* A plain C function with the parameters, behind a context if asked, to be cast to its type. It follows the function's
   code as that changes, and gives 0 if a call fails. Null on failure. */
void (*gyre_jit_pointer(gyre_jit_function *function, bool takes_context))(void);
/* The status of the last such call to fail since the last time that this was asked. exception may be null. */
gyre_status gyre_jit_take_status(gyre_jit *jit, gyre_word *exception);

/* ---- Code ---- */

/* All calls of the tree's function reach the code from now on. Null on failure. */
gyre_jit_code *gyre_jit_compile(gyre_tree *tree, gyre_node *root);
/* Code that runs the rest of the function from the header of the loop with this label. */
gyre_jit_code *gyre_jit_compile_entry(gyre_tree *tree, gyre_node *root, uint32_t loop);
/* Either of those in two steps, of which any thread may take the first. loop is 0 unless it is for an entry. */
gyre_jit_code *gyre_jit_prepare(gyre_tree *tree, gyre_node *root, uint32_t loop);
gyre_status gyre_jit_install(gyre_jit_code *code);
/* No call reaches it any more, and each of its frames deoptimizes when a resumable call comes back to it. */
void gyre_jit_invalidate(gyre_jit_code *code);
/* No call reaches it any more. Its frames run on, and its memory is freed once they are gone. */
void gyre_jit_free_code(gyre_jit_code *code);

/* A frame of zeros with the types that an entry reads. Its references are roots until it is freed. Null on failure. */
gyre_jit_frame *gyre_jit_new_frame(gyre_jit_code *entry);
void gyre_jit_free_frame(gyre_jit_frame *frame);
/* Takes such a frame, or one from an exit at the loop's header, and refuses one of another function or without the types
   that the entry reads. words has room for the results, and at least one. */
gyre_status gyre_jit_enter(gyre_jit_code *entry, const gyre_jit_frame *frame, gyre_word *words);
/* Makes the count-th guard that runs from now on fail. 0 calls that off. Gives what was left of the last count, which
   is 0 once its guard has failed. */
uint64_t gyre_jit_fail_guard_after(gyre_jit *jit, uint64_t count);

/* ---- The stack ---- */

/* Gives each word that holds a reference which will be read again, once. visit may change it. */
void gyre_jit_visit_roots(gyre_jit *jit, void (*visit)(void *data, void **root), void *data);
/* These write the activations from the innermost, and return their number: those under way, or those of the last trap. */
size_t gyre_jit_backtrace(gyre_jit *jit, gyre_jit_position *positions, size_t room);
size_t gyre_jit_trap_backtrace(gyre_jit *jit, gyre_jit_position *positions, size_t room);

/* ---- Trees ----

   A function that fails gives null, and so does one that is given null, so only the result of compiling needs a test. */

/* Its first locals are the function's parameters. */
gyre_tree *gyre_t_new(gyre_jit_function *function);
void gyre_t_free(gyre_tree *tree);
/* Why it has not compiled, or null. */
const char *gyre_t_error(gyre_tree *tree);
void gyre_t_set_file(gyre_tree *tree, const char *file);
uint32_t gyre_t_local(gyre_tree *tree, gyre_t_type type);
uint32_t gyre_t_label(gyre_tree *tree);
/* Once it has been compiled: the token of a jump to a label, or 0 unless that is on exactly one node. */
uint32_t gyre_t_token(gyre_tree *tree, uint32_t label, bool is_continue);

/* Stands for a count and an array: gyre_t_block(tree, GYRE_T_LIST(first, second)). An empty list is 0, NULL. */
#ifdef __cplusplus
extern "C++" {
template <class... Nodes> struct gyre_t_list {
  gyre_node *nodes[sizeof...(Nodes)];
};
template <class... Nodes> gyre_t_list<Nodes...> gyre_t_list_of(Nodes... nodes) { return {{nodes...}}; }
}
#define GYRE_T_LIST(...) sizeof gyre_t_list_of(__VA_ARGS__) / sizeof(gyre_node *), gyre_t_list_of(__VA_ARGS__).nodes
#else
#define GYRE_T_LIST(...) sizeof((gyre_node *[]){__VA_ARGS__}) / sizeof(gyre_node *), (gyre_node *[]){__VA_ARGS__}
#endif

gyre_node *gyre_t_i32(gyre_tree *tree, int32_t value);
gyre_node *gyre_t_i64(gyre_tree *tree, int64_t value);
gyre_node *gyre_t_f32(gyre_tree *tree, float value);
gyre_node *gyre_t_f64(gyre_tree *tree, double value);
gyre_node *gyre_t_ref(gyre_tree *tree, uint64_t bits);
gyre_node *gyre_t_get(gyre_tree *tree, uint32_t local);
gyre_node *gyre_t_set(uint32_t local, gyre_node *value);
gyre_node *gyre_t_select(gyre_node *condition, gyre_node *if_true, gyre_node *if_false);

gyre_node *gyre_t_memory(gyre_tree *tree);
gyre_node *gyre_t_load(gyre_t_type type, gyre_node *address, uint32_t offset);
gyre_node *gyre_t_store(gyre_node *address, uint32_t offset, gyre_node *value);
gyre_node *gyre_t_stack_slot(gyre_tree *tree, size_t bytes);
/* A stack slot whose words start as 0, and are roots. */
gyre_node *gyre_t_root_slot(gyre_tree *tree, size_t words);
gyre_node *gyre_t_record(gyre_tree *tree, gyre_jit_function *allocator, uint32_t offset, size_t count, gyre_node *const *fields);
gyre_node *gyre_t_address(gyre_node *reference);

gyre_node *gyre_t_scope(gyre_node *record, size_t count, gyre_node *const *values, gyre_node *body);
gyre_node *gyre_t_context(gyre_tree *tree, uint32_t depth);
gyre_node *gyre_t_get_slot(gyre_tree *tree, gyre_t_type type, uint32_t depth, uint32_t slot);
gyre_node *gyre_t_set_slot(uint32_t depth, uint32_t slot, gyre_node *value);
gyre_node *gyre_t_closure(gyre_jit_function *function, gyre_node *record);

/* A context that is null stands for 0. */
gyre_node *gyre_t_function(gyre_tree *tree, gyre_jit_function *function);
gyre_node *gyre_t_call(gyre_tree *tree, gyre_jit_function *function, gyre_node *context, size_t count, gyre_node *const *values);
gyre_node *gyre_t_call_indirect(gyre_t_type result, gyre_node *reference, gyre_node *context, size_t count, gyre_node *const *values);
gyre_node *gyre_t_call_closure(gyre_t_type result, gyre_node *closure, size_t count, gyre_node *const *values);
/* Of a bool, a char or a short, only the result's low 8 or 16 bits are defined. */
gyre_node *gyre_t_call_c(gyre_t_type result, gyre_node *address, size_t count, gyre_node *const *values);
gyre_node *gyre_t_receive(uint32_t first_local, uint32_t count, gyre_node *call);

gyre_node *gyre_t_checkpoint(uint32_t point, gyre_node *body);
gyre_node *gyre_t_guard(gyre_node *condition, uint32_t reason);
gyre_node *gyre_t_deoptimize(gyre_tree *tree, uint32_t reason);
gyre_node *gyre_t_position(uint32_t line, uint32_t column, gyre_node *body);

gyre_node *gyre_t_block(gyre_tree *tree, size_t count, gyre_node *const *statements);
gyre_node *gyre_t_sequence(gyre_node *statement, gyre_node *value);
/* otherwise may be null. */
gyre_node *gyre_t_if(gyre_node *condition, gyre_node *then, gyre_node *otherwise);
gyre_node *gyre_t_conditional(gyre_node *condition, gyre_node *if_true, gyre_node *if_false);
gyre_node *gyre_t_and_then(gyre_node *left, gyre_node *right);
gyre_node *gyre_t_or_else(gyre_node *left, gyre_node *right);
gyre_node *gyre_t_while(gyre_node *condition, gyre_node *body);
gyre_node *gyre_t_do(gyre_node *body, gyre_node *condition);
gyre_node *gyre_t_for(gyre_node *condition, gyre_node *step, gyre_node *body);
gyre_node *gyre_t_switch(gyre_node *value, size_t count, gyre_node *const *cases);
gyre_node *gyre_t_case(int32_t value, gyre_node *body);
gyre_node *gyre_t_default(gyre_node *body);
gyre_node *gyre_t_try_catch(gyre_node *body, uint32_t local, gyre_node *handler);
gyre_node *gyre_t_try_finally(gyre_node *body, gyre_node *finalizer);
gyre_node *gyre_t_break(gyre_tree *tree, uint32_t label);
gyre_node *gyre_t_continue(gyre_tree *tree, uint32_t label);
gyre_node *gyre_t_return(gyre_tree *tree, size_t count, gyre_node *const *values);
gyre_node *gyre_t_throw(gyre_node *exception);
gyre_node *gyre_t_trap(gyre_tree *tree);

/* These change a node, wherever it stands, and give it back. Of two changes of one kind, the later holds. */
typedef enum gyre_t_access { GYRE_T_U8 = 1, GYRE_T_S8, GYRE_T_U16, GYRE_T_S16, GYRE_T_U32, GYRE_T_S32 } gyre_t_access;
#define GYRE_T_IMMUTABLE UINT32_MAX
gyre_node *gyre_t_narrow(gyre_t_access access, gyre_node *load_or_store);
gyre_node *gyre_t_alias(uint32_t alias_class, gyre_node *load_or_store);
gyre_node *gyre_t_immutable(gyre_node *get_slot);
gyre_node *gyre_t_likely(bool is_likely, gyre_node *if_or_conditional);
gyre_node *gyre_t_labeled(uint32_t label, gyre_node *block_loop_or_switch);
gyre_node *gyre_t_resumable(uint32_t point, gyre_node *call);
gyre_node *gyre_t_inline(gyre_node *call);
gyre_node *gyre_t_tail(gyre_node *call);
gyre_node *gyre_t_variadic(uint32_t fixed_count, gyre_node *call_c);

/* OPERATORS */

#ifdef __cplusplus
}
#endif
#endif
