// LZ77 with hash chains, there and back: byte loads, short inner loops and branches that are hard to predict.

#include "kernel.h"

enum { SIZE = 1 << 19, WINDOW = 1 << 15, BUCKETS = 1 << 13, PROBES = 12, SHORTEST = 4, LONGEST = 131, ROUNDS = 24 };
static uint8_t text[SIZE + LONGEST], packed[SIZE + LONGEST], unpacked[SIZE + LONGEST];
static int latest[BUCKETS], previous[WINDOW];

static int insert(int at) {
  uint32_t word;
  memcpy(&word, text + at, 4);
  int *bucket = &latest[word * 2654435761u >> 19];
  previous[at % WINDOW] = *bucket;
  *bucket = at;
  return previous[at % WINDOW];
}

// A byte below 128 stands for itself; any other is a length, and a distance follows it.
static int pack(void) {
  int size = 0;
  memset(latest, 0, sizeof latest);
  for (int at = 0; at < SIZE;) {
    int best = 0, distance = 0, candidate = insert(at);
    for (int probe = 0; probe < PROBES && candidate > 0 && at - candidate < WINDOW; probe++) {
      int length = 0;
      while (length < LONGEST && text[candidate + length] == text[at + length]) length++;
      if (length > best) best = length, distance = at - candidate;
      candidate = previous[candidate % WINDOW];
    }
    if (best < SHORTEST) {
      packed[size++] = text[at++];
      continue;
    }
    packed[size++] = 128 + best - SHORTEST;
    packed[size++] = distance;
    packed[size++] = distance >> 8;
    for (at++; --best > 0 && at < SIZE; at++) insert(at);
  }
  return size;
}

static void unpack(int size) {
  uint8_t *out = unpacked;
  for (const uint8_t *in = packed; in < packed + size;) {
    int token = *in++;
    if (token < 128) {
      *out++ = token;
      continue;
    }
    int distance = in[0] | in[1] << 8;
    in += 2;
    for (int left = token - 128 + SHORTEST; left > 0; left--, out++) *out = out[-distance];
  }
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int at = 0; at < SIZE;) {
      uint32_t word = next_random(&state) % 700;
      for (int left = 2 + word % 7; left > 0; left--) text[at++] = 'a' + next_random(&word) % 26;
      text[at++] = ' ';
    }
    int size = pack();
    unpack(size);
    if (memcmp(text, unpacked, SIZE) != 0) return 1;
    checksum = mix(checksum, size);
  }
  return report(checksum);
}
