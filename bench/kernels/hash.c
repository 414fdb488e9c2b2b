// SHA-256's compression function, with random round constants: rotations, and more live values than registers.

#include "kernel.h"

enum { WORDS = 1 << 14, ROUNDS = 1000 };
static uint32_t message[WORDS], constants[64];

static uint32_t rotate(uint32_t x, int count) { return x >> count | x << (32 - count); }

static void compress(uint32_t digest[8], const uint32_t *block) {
  uint32_t schedule[64];
  memcpy(schedule, block, 64);
  for (int i = 16; i < 64; i++) {
    uint32_t far = schedule[i - 15], near = schedule[i - 2];
    schedule[i] = schedule[i - 16] + schedule[i - 7] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) +
                  (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
  }
  uint32_t a = digest[0], b = digest[1], c = digest[2], d = digest[3];
  uint32_t e = digest[4], f = digest[5], g = digest[6], h = digest[7];
  for (int i = 0; i < 64; i++) {
    uint32_t choice = (e & f) ^ (~e & g), majority = (a & b) ^ (a & c) ^ (b & c);
    uint32_t carried = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + constants[i] + schedule[i];
    uint32_t fresh = carried + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    h = g, g = f, f = e, e = d + carried, d = c, c = b, b = a, a = fresh;
  }
  const uint32_t result[8] = {a, b, c, d, e, f, g, h};
  for (int i = 0; i < 8; i++) digest[i] += result[i];
}

int main(void) {
  uint32_t state = seed, digest[8] = {0};
  for (int i = 0; i < 64; i++) constants[i] = next_random(&state);
  for (int i = 0; i < WORDS; i++) message[i] = next_random(&state);
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < WORDS; i += 16) compress(digest, message + i);
  }
  uint64_t checksum = 0;
  for (int i = 0; i < 8; i++) checksum = mix(checksum, digest[i]);
  return report(checksum);
}
