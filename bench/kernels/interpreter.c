// A stack machine that follows Collatz sequences: one dispatch, small handlers, and a rare one that calls.

#include "kernel.h"

enum { PUSH, GET, SET, ADD, MULTIPLY, AND, SHIFT, LESS, JUMP, JUMP_IF_ZERO, EMIT, HALT };
enum { START, VALUE, STEPS, LIMIT };
// Where the program's labels are.
enum { NEXT = 0, STEP = 8, EVEN = 41, DONE = 50, END = 69 };

static uint8_t program[] = {
    [NEXT] = GET, START, SET, VALUE, PUSH, 0, SET, STEPS,
    [STEP] = PUSH, 1, GET, VALUE, LESS, JUMP_IF_ZERO, DONE,
    GET, STEPS, PUSH, 1, ADD, SET, STEPS,
    GET, VALUE, PUSH, 1, AND, JUMP_IF_ZERO, EVEN,
    GET, VALUE, PUSH, 3, MULTIPLY, PUSH, 1, ADD, SET, VALUE, JUMP, STEP,
    [EVEN] = GET, VALUE, PUSH, 1, SHIFT, SET, VALUE, JUMP, STEP,
    [DONE] = GET, STEPS, EMIT, GET, START, PUSH, 1, ADD, SET, START,
    GET, START, GET, LIMIT, LESS, JUMP_IF_ZERO, END, JUMP, NEXT,
    [END] = HALT,
};
static uint64_t checksum;

__attribute__((noinline)) static void emit(uint64_t value) { checksum = mix(checksum, value); }

__attribute__((noinline)) void interpret(const uint8_t *code, uint64_t *variables) {
  uint64_t stack[16], *top = stack;
  for (const uint8_t *at = code;;) {
    switch (*at++) {
    case PUSH: *++top = *at++; break;
    case GET: *++top = variables[*at++]; break;
    case SET: variables[*at++] = *top--; break;
    case ADD: top--, *top += top[1]; break;
    case MULTIPLY: top--, *top *= top[1]; break;
    case AND: top--, *top &= top[1]; break;
    case SHIFT: top--, *top >>= top[1]; break;
    case LESS: top--, *top = *top < top[1]; break;
    case JUMP: at = code + *at; break;
    case JUMP_IF_ZERO: at = *top-- ? at + 1 : code + *at; break;
    case EMIT: emit(*top--); break;
    default: return;
    }
  }
}

int main(void) {
  uint64_t variables[] = {[START] = 1 + seed % 2, [LIMIT] = 70000};
  interpret(program, variables);
  return report(checksum);
}
