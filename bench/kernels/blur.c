// A 3 by 3 convolution of an image, through a record: loads that a store might change, and address arithmetic.

#include "kernel.h"

enum { WIDTH = 640, HEIGHT = 360, ROUNDS = 200 };
typedef struct { int width, height, weights[3][3]; } Filter;
static uint8_t images[2][WIDTH * HEIGHT];

__attribute__((noinline)) void convolve(const Filter *filter, const uint8_t *in, uint8_t *out) {
  for (int y = 1; y < filter->height - 1; y++) {
    for (int x = 1; x < filter->width - 1; x++) {
      int sum = 0;
      for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
          sum += filter->weights[row][column] * in[(y + row - 1) * filter->width + x + column - 1];
        }
      }
      out[y * filter->width + x] = sum < 0 ? 0 : sum > 4095 ? 255 : sum / 16;
    }
  }
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  Filter filter = {WIDTH, HEIGHT, {{1, 2, 1}, {2, 4 + seed % 2, 2}, {1, 2, 1}}};
  for (int round = 0; round < ROUNDS; round++) {
    uint8_t *in = images[round % 2], *out = images[1 - round % 2];
    for (int i = 0; i < WIDTH * HEIGHT; i += 7) in[i] = next_random(&state);
    convolve(&filter, in, out);
    for (int i = 0; i < WIDTH * HEIGHT; i += 61) checksum = mix(checksum, out[i]);
  }
  return report(checksum);
}
