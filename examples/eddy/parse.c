/* Turns source text into instructions, in one pass. A function's variables have its first registers, from the closure
   and the parameters on, and the temporaries of a statement lie above them like a stack. */

#include "eddy.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Program program;

static void *checked(void *memory) {
  if (!memory) fail(0, "out of memory");
  return memory;
}

/* ---- Tokens ---- */

typedef struct {
  const char *start;
  int length;
} Token;

static Token token;
static int line, last_line; /* of this token, and of the one before */

static void advance(void) {
  const char *at = token.start + token.length;
  last_line = line;
  for (; isspace((uint8_t)*at) || *at == '#'; at += *at == '#' ? strcspn(at, "\n") : 1) line += *at == '\n';
  const char *end = at;
  while (isalnum((uint8_t)*end) || *end == '_') end++;
  if (*at == '"') {
    end += 1 + strcspn(at + 1, "\"\n");
    if (*end++ != '"') fail(line, "a string has no end");
  } else if (end == at && *at) {
    end += strchr("<>=!", *at) && at[1] == '=' ? 2 : 1;
  }
  token = (Token){at, end - at};
}

static Token token_of(const char *text) { return (Token){text, strlen(text)}; }
static bool are_same(Token a, Token b) { return a.length == b.length && !memcmp(a.start, b.start, a.length); }
static bool is_next(const char *text) { return are_same(token, token_of(text)); }
static bool accept(const char *text) { return is_next(text) && (advance(), true); }

static void expect(const char *text) {
  if (!accept(text)) fail(line, "expected '%s'", text);
}

static Token expect_name(void) {
  Token name = token;
  if (!isalpha((uint8_t)*name.start) && *name.start != '_') fail(line, "unexpected '%.*s'", name.length, name.start);
  advance();
  return name;
}

/* ---- Instructions ---- */

typedef struct {
  Token name;
  bool is_assigned, is_captured;
} Variable;

/* A function that is being parsed. */
typedef struct Scope {
  Function *function;
  struct Scope *outer;
  Variable variables[MAX_REGISTERS];
  Token captures[MAX_REGISTERS];
  int variable_count, capture_count, free_register, block_depth, last_target;
} Scope;

static Scope *scope;

static Instruction *instruction(int index) { return &scope->function->instructions[index]; }

static int emit(Opcode opcode, int a, int b, int c, int index) {
  int count = scope->function->instruction_count++;
  scope->function->instructions = checked(realloc(scope->function->instructions, (count + 1) * sizeof(Instruction)));
  *instruction(count) = (Instruction){.opcode = opcode, .a = a, .b = b, .c = c, .index = index, .line = last_line};
  return count;
}

static int constant(Value value) {
  if (program.constant_count == MAX_CONSTANTS) fail(line, "too many constants");
  CONSTANTS[-++program.constant_count] = value;
  return -program.constant_count;
}

static int new_register(void) {
  if (scope->free_register == MAX_REGISTERS) fail(line, "too many values at once");
  if (scope->free_register == scope->function->register_count) scope->function->register_count++;
  return scope->free_register++;
}

/* Emits an instruction that uses up the temporaries from `base` on, and gives its result. */
static int compute(int base, Opcode opcode, int b, int c, int index) {
  scope->free_register = base;
  emit(opcode, new_register(), b, c, index);
  return base;
}

/* The last instruction, if the operand is a temporary that comes from there alone. It may then still be changed. */
static Instruction *producer_of(int operand) {
  int count = scope->function->instruction_count;
  if (operand < scope->variable_count || count == scope->last_target) return NULL;
  return instruction(count - 1)->a == operand ? instruction(count - 1) : NULL;
}

static void move(int destination, int operand) {
  if (producer_of(operand)) producer_of(operand)->a = destination;
  else if (operand != destination) emit(MOVE, destination, operand, 0, 0);
}

/* Makes the operand the temporary at `base`, and the last. */
static int push(int base, int operand) {
  scope->free_register = base;
  move(new_register(), operand);
  return base;
}

static int jump_unless(int condition) {
  Instruction *producer = producer_of(condition);
  if (producer && producer->opcode >= LESS && producer->opcode <= NOT_EQUAL) return producer - instruction(0);
  return emit(JUMP_UNLESS, 0, condition, 0, 0);
}

static void land(int jump) { instruction(jump)->index = scope->last_target = scope->function->instruction_count; }

/* ---- Names ---- */

static Variable *find_variable(Scope *in, Token name) {
  for (int i = in->variable_count - 1; i >= 0; i--)
    if (are_same(in->variables[i].name, name)) return &in->variables[i];
  return NULL;
}

static int find_global(Token name) {
  for (int i = 0; i < program.global_count; i++)
    if (are_same(token_of(program.globals[i].name), name)) return i;
  if (program.global_count == MAX_GLOBALS) fail(line, "too many globals");
  program.globals[program.global_count] = (Global){.name = checked(strndup(name.start, name.length))};
  return program.global_count++;
}

/* A closure holds copies, which nobody can tell as long as the originals never change. */
static void check_use(const Variable *variable) {
  if (variable->is_assigned && variable->is_captured)
    fail(last_line, "%.*s is both captured and assigned", variable->name.length, variable->name.start);
}

static int look_up(Token name) {
  Variable *variable = find_variable(scope, name);
  if (variable) return variable - scope->variables;
  for (Scope *outer = scope->outer; outer && !variable; outer = outer->outer) variable = find_variable(outer, name);
  if (!variable) return compute(scope->free_register, GET_GLOBAL, 0, 0, find_global(name));
  variable->is_captured = true;
  check_use(variable);
  int i = 0;
  while (i < scope->capture_count && !are_same(scope->captures[i], name)) i++;
  if (i == MAX_REGISTERS) fail(line, "too many values at once");
  if (i == scope->capture_count) scope->captures[scope->capture_count++] = name;
  return compute(scope->free_register, GET_CAPTURE, 0, 0, 1 + i);
}

static void add_variable(Token name) { scope->variables[scope->variable_count++] = (Variable){.name = name}; }
static bool is_top_level(void) { return !scope->outer && scope->block_depth == 0; }

static void define(Token name, int operand) {
  if (is_top_level()) emit(SET_GLOBAL, 0, operand, 0, find_global(name));
  else push(scope->variable_count, operand), add_variable(name);
}

/* ---- Expressions. Each gives an operand. ---- */

static int expression(void);
static void block(void);

static void begin_function(Scope *inner, Token name, Token own_name) {
  *inner = (Scope){.function = checked(calloc(1, sizeof(Function))), .outer = scope};
  inner->function->name = checked(strndup(name.start, name.length));
  inner->function->next = program.functions;
  program.functions = inner->function;
  scope = inner;
  new_register(), add_variable(own_name);
}

static void end_function(void) {
  emit(RETURN, 0, constant(FALSE), 0, 0);
  scope = scope->outer;
}

/* A local function finds itself in register 0. A global one goes by its global, which may change. */
static int closure(Token name) {
  Scope inner;
  begin_function(&inner, name, is_top_level() ? token_of("") : name);
  for (expect("("); !accept(")"); inner.function->arity++) {
    if (inner.function->arity > 0) expect(",");
    new_register(), add_variable(expect_name());
  }
  block();
  end_function();
  if (inner.capture_count == 0) return constant(inner.function->sole_closure = new_permanent(CLOSURE, 1, &inner.function));
  int base = push(scope->free_register, constant((Value)inner.function));
  for (int i = 0; i < inner.capture_count; i++) push(base + 1 + i, look_up(inner.captures[i]));
  return compute(base, MAKE, base, 1 + inner.capture_count, CLOSURE);
}

/* Pushes expressions up to a closing bracket, and gives their number. */
static int list(const char *end) {
  int base = scope->free_register, count = 0;
  for (; !accept(end); count++) {
    if (count > 0) expect(",");
    push(base + count, expression());
  }
  return count;
}

static int built_in(Opcode opcode) {
  int base = scope->free_register;
  expect("(");
  int first = expression(), second = opcode == FILL ? (expect(","), expression()) : first;
  expect(")");
  return compute(base, opcode, first, second, 0);
}

static int literal(void) {
  Token text = token;
  advance();
  if (*text.start == '"') return constant(new_permanent(STRING, text.length - 2, text.start + 1));
  char *end;
  int64_t number = strtoll(text.start, &end, 10);
  if (end != text.start + text.length || number > untag(INT64_MAX)) fail(last_line, "bad number");
  return constant(tag(number));
}

static int primary(void) {
  int base = scope->free_register;
  if (isdigit((uint8_t)*token.start) || *token.start == '"') return literal();
  if (accept("true")) return constant(TRUE);
  if (accept("false")) return constant(FALSE);
  if (accept("fun")) return closure(token_of("fun"));
  if (accept("print")) return built_in(PRINT);
  if (accept("length")) return built_in(LENGTH);
  if (accept("array")) return built_in(FILL);
  if (accept("[")) {
    int count = list("]");
    return compute(base, MAKE, count ? base : 0, count, ARRAY);
  }
  if (!accept("(")) return look_up(expect_name());
  int inside = expression();
  expect(")");
  return inside;
}

static int unary(void) {
  int base = scope->free_register;
  if (accept("-")) return compute(base, SUBTRACT, constant(tag(0)), unary(), 0);
  for (int value = primary();;) {
    if (accept("(")) {
      push(base, value);
      value = compute(base, CALL, base, list(")"), 0);
    } else if (accept("[")) {
      value = compute(base, GET_ITEM, value, expression(), 0);
      expect("]");
    } else {
      return value;
    }
  }
}

static const struct Operator {
  const char *text;
  int precedence;
  Opcode opcode;
} OPERATORS[] = {
    {"or", 1, JUMP_IF}, {"and", 2, JUMP_UNLESS},
    {"==", 3, EQUAL}, {"!=", 3, NOT_EQUAL},
    {"<", 3, LESS}, {"<=", 3, LESS_OR_EQUAL}, {">", 3, LESS}, {">=", 3, LESS_OR_EQUAL},
    {"+", 4, ADD}, {"-", 4, SUBTRACT},
    {"*", 5, MULTIPLY}, {"/", 5, DIVIDE}, {"%", 5, REMAINDER},
    {0},
};

/* Takes only the operators that bind tighter than `precedence`. */
static int binary(int precedence) {
  int base = scope->free_register, left = unary();
  for (;;) {
    const struct Operator *next = OPERATORS;
    while (next->text && !is_next(next->text)) next++;
    if (next->precedence <= precedence) return left;
    advance();
    if (next->opcode == JUMP_IF || next->opcode == JUMP_UNLESS) {
      int shortcut = emit(next->opcode, 0, push(base, left), 0, 0);
      left = push(base, binary(next->precedence));
      land(shortcut);
    } else {
      int right = binary(next->precedence);
      bool is_mirrored = next->text[0] == '>';
      left = compute(base, next->opcode, is_mirrored ? right : left, is_mirrored ? left : right, 0);
    }
  }
}

static int expression(void) { return binary(0); }

/* ---- Statements ---- */

/* The left side has been parsed as if it were read. That read is taken back, and becomes a write. */
static void assignment(int place) {
  if (place > 0 && place < scope->variable_count) {
    scope->variables[place].is_assigned = true;
    check_use(&scope->variables[place]);
    move(place, expression());
    return;
  }
  Instruction read = producer_of(place) ? *producer_of(place) : (Instruction){0};
  if (read.opcode != GET_GLOBAL && read.opcode != GET_ITEM) fail(line, "this cannot be assigned");
  scope->function->instruction_count--;
  new_register(); /* the read may have had two temporaries */
  if (read.opcode == GET_GLOBAL) emit(SET_GLOBAL, 0, expression(), 0, read.index);
  else emit(SET_ITEM, expression(), read.b, read.c, 0);
}

static void if_statement(void) {
  int skip = jump_unless(expression());
  block();
  if (accept("else")) {
    int past_else = emit(JUMP, 0, 0, 0, 0);
    land(skip);
    skip = past_else;
    if (accept("if")) if_statement();
    else block();
  }
  land(skip);
}

static void while_statement(void) {
  int header = emit(LOOP, 0, 0, 0, 0), leave = jump_unless(expression());
  block();
  land(header);
  emit(REPEAT, 0, 0, 0, header);
  land(leave);
}

static void simple_statement(void) {
  if (accept("let")) {
    Token name = expect_name();
    expect("=");
    define(name, expression());
  } else if (accept("return")) {
    emit(RETURN, 0, expression(), 0, 0);
  } else {
    int operand = expression();
    if (accept("=")) assignment(operand);
  }
  expect(";");
}

static void statement(void) {
  scope->free_register = scope->variable_count;
  if (accept("if")) {
    if_statement();
  } else if (accept("while")) {
    while_statement();
  } else if (accept("fun")) {
    Token name = expect_name();
    define(name, closure(name));
  } else {
    simple_statement();
  }
}

static void block(void) {
  int outer_count = scope->variable_count;
  scope->block_depth++;
  for (expect("{"); !accept("}");) statement();
  scope->block_depth--;
  scope->variable_count = scope->free_register = outer_count;
}

void parse(const char *path, const char *source) {
  Scope top;
  program = (Program){.path = path};
  token = (Token){source, 0};
  line = 1;
  begin_function(&top, token_of("main"), token_of(""));
  for (advance(); token.length > 0;) statement();
  end_function();
  program.main = top.function;
}
