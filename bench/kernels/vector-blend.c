// Image blending and differences on bytes, in loops that clang vectorizes: widening, narrowing and saturation.
// wasm flags: -msimd128

#include "kernel.h"

enum { PIXELS = 1 << 15, ROUNDS = 12000 };
static uint8_t front[PIXELS], back[PIXELS], alpha[PIXELS];

static void blend(uint8_t glow) {
  for (int i = 0; i < PIXELS; i++) {
    uint8_t mixed = (uint16_t)(front[i] * alpha[i] + back[i] * (255 - alpha[i])) >> 8;
    back[i] = mixed > 255 - glow ? 255 : mixed + glow;
  }
}

static uint32_t distance(void) {
  uint32_t sum = 0;
  for (int i = 0; i < PIXELS; i++) sum += (uint8_t)(front[i] > back[i] ? front[i] - back[i] : back[i] - front[i]);
  return sum;
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int i = 0; i < PIXELS; i++) {
    front[i] = next_random(&state) >> 8;
    alpha[i] = next_random(&state) >> 8;
  }
  for (int round = 0; round < ROUNDS; round++) {
    blend(next_random(&state) >> 27);
    checksum = mix(checksum, distance());
  }
  return report(checksum);
}
