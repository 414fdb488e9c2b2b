// A register machine that follows Collatz sequences, with a function for each operation that tail-calls the next.
// wasm flags: -mtail-call

#include "kernel.h"

enum { LOAD_START, IF_DONE, IF_EVEN, TRIPLE, HALVE, COUNT, JUMP, NEXT, HALT };
// Where the program's labels are.
enum { FIRST = 0, STEP = 1, EVEN = 9, DONE = 12 };

static uint8_t program[] = {
    [FIRST] = LOAD_START,
    [STEP] = IF_DONE, DONE, COUNT, IF_EVEN, EVEN, TRIPLE, JUMP, STEP,
    [EVEN] = HALVE, JUMP, STEP,
    [DONE] = NEXT, FIRST, HALT,
};

#define STATE const uint8_t *at, uint64_t value, uint64_t steps, uint32_t start
typedef uint64_t (*Handler)(STATE);
static Handler handlers[HALT + 1];
#define GO(next, value, steps, start) __attribute__((musttail)) return handlers[*(next)](next, value, steps, start)

static uint64_t load_start(STATE) { GO(at + 1, start, steps, start); }
static uint64_t if_done(STATE) {
  if (value == 1) GO(program + at[1], value, steps, start);
  GO(at + 2, value, steps, start);
}
static uint64_t if_even(STATE) {
  if (value % 2 == 0) GO(program + at[1], value, steps, start);
  GO(at + 2, value, steps, start);
}
static uint64_t triple(STATE) { GO(at + 1, 3 * value + 1, steps, start); }
static uint64_t halve(STATE) { GO(at + 1, value / 2, steps, start); }
static uint64_t count(STATE) { GO(at + 1, value, steps + 1, start); }
static uint64_t jump(STATE) { GO(program + at[1], value, steps, start); }
static uint64_t next(STATE) {
  if (start > 1) GO(program + at[1], value, mix(steps, start), start - 1);
  GO(at + 2, value, steps, start);
}
static uint64_t halt(STATE) { return steps; }

static Handler handlers[] = {load_start, if_done, if_even, triple, halve, count, jump, next, halt};

int main(void) { return report(handlers[program[0]](program, 0, 0, 400000 + seed % 2)); }
