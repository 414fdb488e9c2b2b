// An equalizer that runs each block of samples through six filters in turn. Together their states and coefficients
// outnumber the registers, but each loop needs only its own.

#include "kernel.h"

enum { BLOCK = 256, BLOCKS = 36000 };
static float samples[BLOCK];

typedef struct {
  float gain, zero, pole1, pole2, delay1, delay2;
} Filter;

static inline Filter tune(uint32_t *state) {
  float random = (next_random(state) >> 8) * 0x1p-24f;
  return (Filter){.gain = 0.5f + random / 4, .zero = random / 3, .pole1 = 0.6f - random, .pole2 = -random / 5};
}

static inline void run(Filter *filter) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < BLOCK; i++) {
    float input = samples[i], output = filter->gain * input + filter->delay1;
    filter->delay1 = filter->zero * input + filter->delay2 + filter->pole1 * output;
    filter->delay2 = filter->gain * input + filter->pole2 * output;
    samples[i] = output;
  }
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  Filter sub = tune(&state), bass = tune(&state), low = tune(&state);
  Filter middle = tune(&state), high = tune(&state), air = tune(&state);
  for (int block = 0; block < BLOCKS; block++) {
    for (int i = 0; i < BLOCK; i++) samples[i] = (int32_t)next_random(&state) * 0x1p-31f;
    run(&sub);
    run(&bass);
    run(&low);
    run(&middle);
    run(&high);
    run(&air);
    checksum = mix_double(checksum, samples[BLOCK - 1]);
  }
  return report(checksum);
}
