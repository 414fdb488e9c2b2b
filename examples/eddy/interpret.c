/* The first tier: a register machine with threaded dispatch. It can start at any instruction, which is all that
   deoptimization asks of it. It notes what it sees only off its fast paths, and it alone reports errors. */

#include "eddy.h"

#define OPERAND(field) (at->field < 0 ? CONSTANTS : registers)[at->field]
#define GO_TO(instruction) goto *handlers[(at = (instruction))->opcode]
#define NEXT GO_TO(at + 1)
#define JUMP_WHEN(condition) if (condition) GO_TO(first + at->index); NEXT

#define ARITHMETIC(fails) {                                                        \
    Value left = OPERAND(b), right = OPERAND(c), result;                           \
    if (!is_integer(left | right) || (fails)) result = operate(at, left, right);   \
    registers[at->a] = result;                                                     \
    NEXT;                                                                          \
  }

#define COMPARISON(operator) {                                                                       \
    Value left = OPERAND(b), right = OPERAND(c);                                                     \
    bool holds = is_integer(left | right) ? left operator right : operate(at, left, right) == TRUE;  \
    if (at->index) { JUMP_WHEN(!holds); }                                                            \
    registers[at->a] = holds ? TRUE : FALSE;                                                         \
    NEXT;                                                                                            \
  }

static inline int64_t checked_index(const Instruction *at, Value object, Value index) {
  if (!is_integer(index) || (uint64_t)index >= (uint64_t)object_of(object)->length) fail(at->line, "no such index");
  return untag(index);
}

Value call(Function *function, Value *registers) {
  if (function->code || ++function->heat > options.hot) return call_code(function, registers);
  return interpret(function, registers, 0);
}

/* It leaves the stack's top for its caller to put back. */
Value interpret(Function *function, Value *registers, int start) {
  static const void *const handlers[] = {
      &&add, &&subtract, &&multiply, &&divide, &&remainder, &&less, &&less_or_equal, &&equal, &&not_equal, &&move,
      &&get_global, &&set_global, &&get_capture, &&get_item, &&set_item, &&length, &&operate, &&operate, &&make, &&call,
      &&return_, &&jump, &&jump_if, &&jump_unless, &&loop, &&repeat};
  Instruction *first = function->instructions, *at;
  set_stack_top(registers + function->register_count);
  GO_TO(first + start);

add: ARITHMETIC(__builtin_add_overflow(left, right, &result))
subtract: ARITHMETIC(__builtin_sub_overflow(left, right, &result))
multiply: ARITHMETIC(__builtin_mul_overflow(untag(left), right, &result))
divide: ARITHMETIC(right == 0 || __builtin_mul_overflow(left / right, 2, &result))
remainder: ARITHMETIC(right == 0 || (result = left % right, false))
less: COMPARISON(<)
less_or_equal: COMPARISON(<=)
equal: COMPARISON(==)
not_equal: COMPARISON(!=)

move:
  registers[at->a] = OPERAND(b);
  NEXT;
get_global: {
  Global *global = &program.globals[at->index];
  if (global->writes == 0) fail(at->line, "%s has no value", global->name);
  registers[at->a] = global->value;
  NEXT;
}
set_global: {
  Global *global = &program.globals[at->index];
  if (++global->writes == 2 && !may_move(global->value)) discard_all_code();
  global->value = OPERAND(b);
  NEXT;
}
get_capture:
  registers[at->a] = object_of(registers[0])->items[at->index];
  NEXT;

get_item: {
  Value object = OPERAND(b);
  if (is_a(ARRAY, object)) {
    registers[at->a] = object_of(object)->items[checked_index(at, object, OPERAND(c))];
    NEXT;
  }
  if (!is_a(STRING, object)) fail(at->line, "only arrays and strings have items");
  at->is_general = true;
  registers[at->a] = tag((uint8_t)bytes_of(object)[checked_index(at, object, OPERAND(c))]);
  NEXT;
}
set_item: {
  Value array = OPERAND(b);
  if (!is_a(ARRAY, array)) fail(at->line, "only an array's items can change");
  object_of(array)->items[checked_index(at, array, OPERAND(c))] = OPERAND(a);
  NEXT;
}
length: {
  Value object = OPERAND(b);
  if (!is_a(ARRAY, object) && !is_a(STRING, object)) fail(at->line, "only arrays and strings have a length");
  registers[at->a] = object_of(object)->length;
  NEXT;
}
operate:
  registers[at->a] = operate(at, OPERAND(b), OPERAND(c));
  NEXT;
make: {
  Value object = new_object(at->index, at->c);
  for (int i = 0; i < at->c; i++) object_of(object)->items[i] = registers[at->b + i];
  registers[at->a] = object;
  NEXT;
}

call: {
  if (!is_a(CLOSURE, registers[at->b])) fail(at->line, "only a function can be called");
  Function *callee = (Function *)object_of(registers[at->b])->items[0];
  if (callee != at->callee) {
    if (callee->arity != at->c) fail(at->line, "%s takes %d arguments, not %d", callee->name, callee->arity, at->c);
    at->is_general = at->callee != NULL;
    at->callee = callee;
  }
  registers[at->a] = call(callee, registers + at->b);
  stack_top = registers + function->register_count;
  NEXT;
}
return_:
  return OPERAND(b);

jump: GO_TO(first + at->index);
jump_if: JUMP_WHEN(OPERAND(b) != FALSE);
jump_unless: JUMP_WHEN(OPERAND(b) == FALSE);
loop: NEXT;
repeat:
  if (++function->heat > options.hot) return enter_loop(function, registers, at->index);
  GO_TO(first + at->index + 1);
}
