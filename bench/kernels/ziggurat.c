// A random walk with normal steps from Marsaglia and Tsang's ziggurat. One draw in forty takes a slow path that calls,
// and the walk's floating-point state lives across that call.

#include "kernel.h"

enum { LAYERS = 128, STEPS = 48000000 };
static const double TAIL = 3.442619855899, AREA = 9.91256303526217e-3;
static double edges[LAYERS + 1], heights[LAYERS + 1];

// A series of its own, since C libraries differ in the last bit.
__attribute__((noinline)) static double bell(double x) {
  double term = 1, sum = 1;
  for (int i = 1; i < 8; i++) sum += term *= x * x / 32 / i;
  for (int i = 0; i < 4; i++) sum *= sum;
  return 1 / sum;
}

static double inverse_bell(double y) {
  double low = 0, high = TAIL;
  for (int i = 0; i < 50; i++) *(bell((low + high) / 2) > y ? &low : &high) = (low + high) / 2;
  return low;
}

int main(void) {
  edges[0] = AREA / bell(TAIL);
  edges[1] = TAIL;
  for (int i = 1; i < LAYERS; i++) edges[i + 1] = inverse_bell(AREA / edges[i] + bell(edges[i]));
  for (int i = 0; i <= LAYERS; i++) heights[i] = bell(edges[i]);

  uint32_t state = seed;
  double position = 0, velocity = 0, sum = 0, squares = 0, cubes = 0, energy = 0;
  for (int step = 0; step < STEPS; step++) {
    uint32_t bits = next_random(&state), layer = bits % LAYERS;
    double x = (int32_t)bits * 0x1p-31 * edges[layer];
    if (__builtin_fabs(x) >= edges[layer + 1]) {
      double y = heights[layer] + next_random(&state) * 0x1p-32 * (heights[layer + 1] - heights[layer]);
      if (y >= bell(x)) continue;
    }
    velocity = velocity * 0.5 + x;
    position += velocity;
    energy += velocity * velocity;
    sum += x;
    squares += x * x;
    cubes += x * x * x;
  }
  return report(mix_double(mix_double(mix_double(mix_double(mix_double(0, position), energy), sum), squares), cubes));
}
