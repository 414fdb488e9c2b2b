/* Eddy: a small dynamic language, with an interpreter and a speculative compiler on libgyre.
   docs/jit-tutorial-c.md describes the language, and says in which order to read these files. */

#include "gyre.h"

/* ---- Values ---- */

/* An even word is twice an integer, so that sums and comparisons need no untagging. An odd word is one less than an
   object's address, so that each field lies at a positive offset from it. */
typedef int64_t Value;

typedef enum { BOOLEAN, STRING, ARRAY, CLOSURE, MOVED } Kind;

/* A string has bytes for items. A closure has its Function, whose even address passes for an integer, and then what it
   has captured. Only the items of an array ever change. */
typedef struct {
  int64_t kind;
  Value length;
  Value items[];
} Object;

extern const Object false_object, true_object;
#define FALSE value_of(&false_object)
#define TRUE value_of(&true_object)

static inline Value tag(int64_t integer) { return integer * 2; }
static inline int64_t untag(Value value) { return value >> 1; }
static inline bool is_integer(Value value) { return (value & 1) == 0; }
static inline Value value_of(const Object *object) { return (Value)object - 1; }
static inline Object *object_of(Value value) { return (Object *)(value + 1); }
static inline bool is_a(Kind kind, Value value) { return !is_integer(value) && object_of(value)->kind == kind; }
static inline char *bytes_of(Value string) { return (char *)object_of(string)->items; }

/* ---- Programs ---- */

/* `a` is the register of the result. `b` and `c` are operands: registers, or constants if they are negative. */
typedef enum {
  ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, /* a = b OP c */
  LESS, LESS_OR_EQUAL, EQUAL, NOT_EQUAL,      /* likewise; or, with an index, jump there unless b OP c */
  MOVE,                                       /* a = b */
  GET_GLOBAL, SET_GLOBAL,                     /* a = globals[index]; globals[index] = b */
  GET_CAPTURE,                                /* a = items[index] of the running closure, which is in register 0 */
  GET_ITEM, SET_ITEM,                         /* a = b[c]; b[c] = the operand a */
  LENGTH, PRINT, FILL,                        /* a = length(b); a = print(b); a = array(b, c) */
  MAKE,                                       /* a = an object of the kind `index`, from the c registers at b */
  CALL,                                       /* a = the closure in register b, called with the c registers behind it */
  RETURN,                                     /* return b */
  JUMP, JUMP_IF, JUMP_UNLESS,                 /* jump forwards to index: always, if b, or unless b */
  LOOP, REPEAT                                /* a loop's two ends, each with the other's index */
} Opcode;

typedef struct Function Function;
/* A bit for each of the first 64. */
typedef uint64_t Registers;

typedef struct {
  uint8_t opcode;
  /* The interpreter has seen more than the usual case here: integers, an array, or calls of one function. */
  bool is_general;
  int16_t a, b, c;
  int32_t index, line;
  Function *callee;   /* the last that was called here */
  Registers integers; /* before it, as infer.c has last found */
} Instruction;

struct Function {
  char *name;
  int arity, register_count, instruction_count;
  Instruction *instructions;
  Value sole_closure; /* if it captures nothing; or else 0 */
  Function *next;
  int64_t heat; /* calls and iterations in the interpreter */
  gyre_jit_function *declaration;
  void *reference;
  gyre_jit_code *code; /* or null */
};

typedef struct {
  Value value;
  int64_t writes; /* by the interpreter. Code takes a global that has had just one for a constant. */
  char *name;
} Global;

enum { MAX_REGISTERS = 250, MAX_CONSTANTS = 32000, MAX_GLOBALS = 1000, STACK_VALUES = 1 << 15 };

typedef struct {
  const char *path;
  Function *main, *functions;
  int global_count, constant_count;
  Global globals[MAX_GLOBALS];
  Value constants[MAX_CONSTANTS]; /* filled from the end; none of them moves */
} Program;

extern Program program;
#define CONSTANTS (program.constants + MAX_CONSTANTS)

typedef struct {
  int64_t hot; /* the heat past which a function is compiled */
  bool collects_always;
  uint64_t jit_flags;
} Options;

typedef struct {
  int compilations, entries, failed_guards, invalidated_frames, inlined_frames, collections;
} Statistics;

extern Options options;
extern Statistics statistics;

/* ---- parse.c ---- */

void parse(const char *path, const char *source);

/* ---- heap.c ---- */

extern char *heap_next, *heap_limit;
/* The interpreter's registers. Those below the top are roots. */
extern Value *stack_top;

void start_heap(void);
/* These three may collect, which moves every object that is not permanent. */
Value allocate(size_t bytes);
Value new_object(Kind kind, int64_t length);
Value new_object_keeping(Kind kind, int64_t length, Value *first, Value *second);
Value new_permanent(Kind kind, int64_t length, const void *items);
bool may_move(Value value);
void extend_stack(void);

extern Value *stack_high_water;
static inline void set_stack_top(Value *top) {
  stack_top = top;
  if (top > stack_high_water) extend_stack();
}

/* ---- operate.c ---- */

/* Ends the process. The line may be 0. */
_Noreturn void fail(int line, const char *format, ...);
/* All that an instruction does beyond its usual case, for both tiers. */
Value operate(Instruction *instruction, Value left, Value right);

/* ---- interpret.c ---- */

/* The registers start with the closure and the arguments. */
Value call(Function *function, Value *registers);
Value interpret(Function *function, Value *registers, int start);

/* ---- infer.c ---- */

void infer_integers(Function *function);
bool is_known(Registers integers, int operand);

/* ---- translate.c ---- */

bool is_small(const Function *callee);
gyre_node *translate_allocator(gyre_tree *tree);
/* The loop whose LOOP has the index i gets the label i + 1. */
gyre_node *translate(gyre_tree *tree, Function *function, gyre_jit_function *allocator);

/* ---- tiers.c ---- */

/* Null if nothing is to be compiled. */
extern gyre_jit *jit;

void start_jit(void);
Value call_code(Function *function, const Value *registers);
Value enter_loop(Function *function, const Value *registers, int header);
void discard_all_code(void);
