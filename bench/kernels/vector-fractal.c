// The Mandelbrot set, four points at a time: float vectors, masks, and a branch on whether any lane is still active.
// wasm flags: -msimd128

#include "kernel.h"

enum { SIZE = 1024, MOST_STEPS = 800 };
typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Integers __attribute__((vector_size(16)));

static Integers escape_times(Floats real, float imaginary) {
  Floats x = {0}, y = {0};
  Integers steps = {0}, active = {-1, -1, -1, -1};
  for (int step = 0; step < MOST_STEPS && __builtin_reduce_or(active); step++) {
    Floats next_x = x * x - y * y + real;
    y = (x + x) * y + imaginary;
    x = next_x;
    active &= x * x + y * y < 4.0f;
    steps -= active;
  }
  return steps;
}

int main(void) {
  const float pitch = (2.5f + seed % 2 / 8.0f) / SIZE;
  const Floats offsets = {0, 1, 2, 3};
  uint64_t checksum = 0;
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column < SIZE; column += 4) {
      Integers steps = escape_times((offsets + (float)column) * pitch - 2.0f, row * pitch - 1.25f);
      checksum = mix(checksum, __builtin_reduce_add(steps));
    }
  }
  return report(checksum);
}
