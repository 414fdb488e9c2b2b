/* The second tier: turns a function's instructions into a tree for libgyre.

   Each register is a local of the type `ref`, so the collector finds it. Each instruction is a checkpoint whose point is
   its index, and has its guards before its effect, so the interpreter can simply do it again. Where the interpreter has
   seen only the usual case, a guard bets on that. Errors are failed guards too. */

#include "eddy.h"

typedef gyre_node *Node;

/* Offsets from an object's value, and the alias classes of all that can change. */
enum { KIND = 1 + offsetof(Object, kind), SIZE = 1 + offsetof(Object, length), ITEMS = 1 + offsetof(Object, items) };
enum { ARRAY_ITEMS = 1, GLOBALS };

static gyre_tree *tree;
static const Function *function;
static gyre_jit_function *allocator;

/* ---- Values ---- */

static Node word(int64_t number) { return gyre_t_i64(tree, number); }
static Node pointer(const void *address) { return word((intptr_t)address); }
static Node constant(Value value) { return gyre_t_ref(tree, value); }
static Node operand(int index) { return index < 0 ? constant(CONSTANTS[index]) : gyre_t_get(tree, index); }
static Node bits(Node value) { return gyre_t_reinterpret(GYRE_T_I64, value); }
static Node from_bits(Node integer) { return gyre_t_reinterpret(GYRE_T_REF, integer); }
static Node holds_object(Node value) { return gyre_t_not_equal(gyre_t_and(bits(value), word(1)), word(0)); }

static Node holds_integer(const Instruction *at, int index) {
  return is_known(at->integers, index) ? gyre_t_i32(tree, true) : gyre_t_not(holds_object(operand(index)));
}

static Node field(gyre_t_type type, Node object, uint32_t offset) {
  return gyre_t_alias(GYRE_T_IMMUTABLE, gyre_t_load(type, object, offset));
}

static Node has_kind(Kind kind, Node object) { return gyre_t_equal(field(GYRE_T_I64, object, KIND), word(kind)); }
static Node assuming(Node condition, Node then) { return gyre_t_sequence(gyre_t_guard(condition, 0), then); }
static Node assuming_kind(Kind kind, Node value, Node then) {
  return assuming(holds_object(value), assuming(has_kind(kind, value), then));
}

/* ---- Arithmetic and comparisons ---- */

static Node call_operate(const Instruction *at) {
  return gyre_t_call_c(GYRE_T_REF, pointer(operate), GYRE_T_LIST(pointer(at), operand(at->b), operand(at->c)));
}

/* The general case gets code only where it has been seen. */
static Node for_integers(const Instruction *at, Node usual, Node general) {
  Node left = holds_integer(at, at->b), right = holds_integer(at, at->c);
  if (!at->is_general) return assuming(left, assuming(right, usual));
  return gyre_t_conditional(gyre_t_and_then(left, right), usual, general);
}

static Node arithmetic(const Instruction *at) {
  Node left = bits(operand(at->b)), right = bits(operand(at->c)), is_divisor = gyre_t_not_equal(right, word(0));
  switch (at->opcode) {
  case ADD: return gyre_t_add_checked(left, right, 0);
  case SUBTRACT: return gyre_t_subtract_checked(left, right, 0);
  case MULTIPLY: return gyre_t_multiply_checked(left, gyre_t_shift_right(right, word(1)), 0);
  case DIVIDE: return assuming(is_divisor, gyre_t_multiply_checked(gyre_t_divide(left, right), word(2), 0));
  default: return assuming(is_divisor, gyre_t_remainder(left, right));
  }
}

static Node comparison(const Instruction *at) {
  static Node (*const compare[])(Node, Node) = {gyre_t_less, gyre_t_less_or_equal, gyre_t_equal, gyre_t_not_equal};
  Node usual = compare[at->opcode - LESS](bits(operand(at->b)), bits(operand(at->c)));
  return for_integers(at, usual, gyre_t_equal(call_operate(at), constant(TRUE)));
}

/* ---- Globals ---- */

/* A bet on a constant needs no guard: the interpreter discards all code when it is lost. */
static Node get_global(const Global *global) {
  if (global->writes == 1 && !may_move(global->value)) return constant(global->value);
  Node value = gyre_t_alias(GLOBALS, gyre_t_load(GYRE_T_REF, pointer(&global->value), 0));
  return assuming(gyre_t_i32(tree, global->writes > 0), value);
}

/* So the first two writes are left to the interpreter. */
static Node set_global(const Global *global, Node value) {
  Node store = gyre_t_alias(GLOBALS, gyre_t_store(pointer(&global->value), 0, value));
  return assuming(gyre_t_i32(tree, global->writes > 1), store);
}

/* ---- Objects ---- */

static Node assuming_index(const Instruction *at, Node then) {
  Node is_within = gyre_t_less_u(bits(operand(at->c)), field(GYRE_T_I64, operand(at->b), SIZE));
  return assuming(holds_integer(at, at->c), assuming(is_within, then));
}

/* Loads an item, or stores `value` there. Taking an array's address makes it escape, which a small constant index avoids. */
static Node access_item(const Instruction *at, Node value) {
  Node base = operand(at->b);
  uint32_t offset = ITEMS;
  if (at->c < 0 && (uint64_t)CONSTANTS[at->c] < MAX_REGISTERS) offset += untag(CONSTANTS[at->c]) * sizeof(Value);
  else base = gyre_t_add(gyre_t_address(base), gyre_t_multiply(bits(operand(at->c)), word(sizeof(Value) / tag(1))));
  Node access = value ? gyre_t_store(base, offset, value) : gyre_t_load(GYRE_T_REF, base, offset);
  return assuming(has_kind(ARRAY, operand(at->b)), assuming_index(at, gyre_t_alias(ARRAY_ITEMS, access)));
}

static Node get_item(const Instruction *at) {
  Node object = operand(at->b), index = operand(at->c), of_array = access_item(at, NULL);
  if (!at->is_general) return assuming(holds_object(object), of_array);
  Node address = gyre_t_add(gyre_t_address(object), gyre_t_shift_right(bits(index), word(1)));
  Node byte = gyre_t_narrow(GYRE_T_U8, field(GYRE_T_I64, address, ITEMS));
  Node of_string = assuming_index(at, from_bits(gyre_t_multiply(byte, word(tag(1)))));
  return assuming(holds_object(object), gyre_t_conditional(has_kind(STRING, object), of_string, of_array));
}

static Node length(Node object) {
  Node has_length = gyre_t_or(has_kind(ARRAY, object), has_kind(STRING, object));
  return assuming(holds_object(object), assuming(has_length, from_bits(field(GYRE_T_I64, object, SIZE))));
}

/* A record that does not escape is never allocated, unless the deoptimizer needs it. */
static Node make(const Instruction *at) {
  Node fields[2 + MAX_REGISTERS] = {word(at->index), word(tag(at->c))};
  for (int i = 0; i < at->c; i++) fields[2 + i] = operand(at->b + i);
  return gyre_t_record(tree, allocator, KIND, 2 + at->c, fields);
}

/* The fast path of `allocate`, for those records. */
gyre_node *translate_allocator(gyre_tree *new_tree) {
  tree = new_tree;
  uint32_t start_local = gyre_t_local(tree, GYRE_T_I64);
  Node bytes = gyre_t_get(tree, 0), start = gyre_t_get(tree, start_local), end = gyre_t_add(start, bytes);
  Node fits = gyre_t_less_or_equal_u(end, gyre_t_load(GYRE_T_I64, pointer(&heap_limit), 0));
  Node quick = gyre_t_sequence(gyre_t_store(pointer(&heap_next), 0, end), from_bits(gyre_t_subtract(start, word(1))));
  Node slow = gyre_t_call_c(GYRE_T_REF, pointer(allocate), GYRE_T_LIST(bytes));
  return gyre_t_sequence(gyre_t_set(start_local, gyre_t_load(GYRE_T_I64, pointer(&heap_next), 0)),
                         gyre_t_likely(true, gyre_t_conditional(fits, quick, slow)));
}

/* ---- Calls ---- */

/* Whether it is worth inlining. */
bool is_small(const Function *callee) { return callee->instruction_count <= 40; }

/* What gets inlined is the tree at hand, or else the callee's last, whose bets hold only while it has code. */
static bool may_inline(const Function *callee) { return is_small(callee) && (callee == function || callee->code); }

/* Any callee may lose one of this code's bets, so each call is resumable. */
static Node call_closure(const Instruction *at, int point) {
  Node values[MAX_REGISTERS], closure = operand(at->b), callee = field(GYRE_T_I64, closure, ITEMS);
  for (int i = 0; i <= at->c; i++) values[i] = operand(at->b + i);
  if (!at->callee || at->is_general) {
    Node has_arity = gyre_t_equal(field(GYRE_T_I32, callee, offsetof(Function, arity)), gyre_t_i32(tree, at->c));
    Node reference = field(GYRE_T_I64, callee, offsetof(Function, reference));
    Node call = gyre_t_resumable(point, gyre_t_call_indirect(GYRE_T_REF, reference, NULL, 1 + at->c, values));
    return assuming_kind(CLOSURE, closure, assuming(has_arity, call));
  }
  Node call = gyre_t_resumable(point, gyre_t_call(tree, at->callee->declaration, NULL, 1 + at->c, values));
  if (may_inline(at->callee)) gyre_t_inline(call);
  if (at->callee->sole_closure) return assuming(gyre_t_equal(closure, constant(at->callee->sole_closure)), call);
  return assuming_kind(CLOSURE, closure, assuming(gyre_t_equal(callee, pointer(at->callee)), call));
}

/* ---- Control ---- */

static Node jump(const Instruction *at) { return gyre_t_break(tree, at->index); }

static Node instruction(const Instruction *at, int point) {
  Node b = operand(at->b);
  switch ((Opcode)at->opcode) {
  case ADD ... REMAINDER: return gyre_t_set(at->a, for_integers(at, from_bits(arithmetic(at)), call_operate(at)));
  case LESS ... NOT_EQUAL:
    if (at->index) return gyre_t_if(gyre_t_not(comparison(at)), jump(at), NULL);
    return gyre_t_set(at->a, gyre_t_select(comparison(at), constant(TRUE), constant(FALSE)));
  case MOVE: return gyre_t_set(at->a, b);
  case GET_GLOBAL: return gyre_t_set(at->a, get_global(&program.globals[at->index]));
  case SET_GLOBAL: return set_global(&program.globals[at->index], b);
  case GET_CAPTURE: return gyre_t_set(at->a, field(GYRE_T_REF, operand(0), ITEMS + at->index * sizeof(Value)));
  case GET_ITEM: return gyre_t_set(at->a, get_item(at));
  case SET_ITEM: return assuming(holds_object(b), access_item(at, operand(at->a)));
  case LENGTH: return gyre_t_set(at->a, length(b));
  case PRINT:
  case FILL: return gyre_t_set(at->a, call_operate(at));
  case MAKE: return gyre_t_set(at->a, make(at));
  case CALL: return gyre_t_set(at->a, call_closure(at, point));
  case RETURN: return gyre_t_return(tree, GYRE_T_LIST(b));
  case JUMP_IF: return gyre_t_if(gyre_t_not_equal(b, constant(FALSE)), jump(at), NULL);
  case JUMP_UNLESS: return gyre_t_if(gyre_t_equal(b, constant(FALSE)), jump(at), NULL);
  default: return jump(at);
  }
}

/* Trees have no goto, and need none: all that comes before an instruction is a block with its index for a label, so a
   jump forwards is a break. Nothing jumps to the start of a loop's body, so that label is free for the loop. */
static Node range(int start, int end) {
  Node so_far = gyre_t_block(tree, 0, NULL);
  for (int i = start; i < end;) {
    const Instruction *at = &function->instructions[i];
    Node next;
    if (at->opcode == LOOP) {
      next = gyre_t_labeled(i + 1, gyre_t_while(gyre_t_i32(tree, 1), range(i + 1, at->index)));
      i = at->index + 1;
    } else {
      next = gyre_t_position(at->line, 0, gyre_t_checkpoint(i, instruction(at, i)));
      i++;
    }
    so_far = gyre_t_labeled(i, gyre_t_block(tree, GYRE_T_LIST(so_far, next)));
  }
  return so_far;
}

gyre_node *translate(gyre_tree *new_tree, Function *new_function, gyre_jit_function *new_allocator) {
  tree = new_tree, function = new_function, allocator = new_allocator;
  infer_integers(new_function);
  gyre_t_set_file(tree, program.path);
  for (int i = 1 + function->arity; i < function->register_count; i++) gyre_t_local(tree, GYRE_T_REF);
  for (int i = 0; i < function->instruction_count; i++) gyre_t_label(tree);
  return range(0, function->instruction_count);
}
