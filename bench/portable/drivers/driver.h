// What the drivers in C and C++ share: the choice of input, random numbers, text to work on, and a checksum.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t random_state;
static uint64_t checksum;

static inline void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

// Reads the command line, and seeds the random numbers by it.
static inline int is_training(int argc, char **argv) {
  require(argc == 2 && (!strcmp(argv[1], "measure") || !strcmp(argv[1], "train")), "give measure or train");
  int training = !strcmp(argv[1], "train");
  random_state = training ? 2 : 1;
  return training;
}

static inline uint32_t random_below(uint32_t limit) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (random_state >> 32) * limit >> 32;
}

static inline void add_number(uint64_t number) {
  checksum = (checksum ^ checksum >> 29 ^ number) * 0x100000001b3u;
}

static inline void add_bytes(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) add_number(((const uint8_t *)bytes)[i]);
}

static inline int print_checksum(void) {
  printf("%016llx\n", (unsigned long long)checksum);
  return 0;
}

// Compresses about as prose does: a few words are common, most are rare, and phrases come again.
static inline uint8_t *make_text(size_t size, uint32_t word_count) {
  enum { WORD_ROOM = 12, PHRASE_ROOM = 48 };
  static const char letters[] = "etaoinshrdlcumwfgypbvkjxqz";
  char *words = (char *)calloc(word_count, WORD_ROOM);
  for (char *word = words; word < words + word_count * WORD_ROOM; word += WORD_ROOM) {
    for (uint32_t i = 0, length = 2 + random_below(9); i < length; i++) word[i] = letters[random_below(1 + random_below(26))];
  }
  uint8_t *text = (uint8_t *)malloc(size + PHRASE_ROOM);
  for (size_t at = 0; at < size;) {
    if (at > PHRASE_ROOM && random_below(16) == 0) {
      uint32_t length = random_below(PHRASE_ROOM);
      memcpy(text + at, text + at - PHRASE_ROOM - random_below(1 + random_below(at - PHRASE_ROOM)), length);
      at += length;
      continue;
    }
    const char *word = words + WORD_ROOM * random_below(1 + (word_count - 1 >> random_below(10)));
    while (*word) text[at++] = *word++;
    text[at++] = random_below(12) ? ' ' : '\n';
  }
  free(words);
  return text;
}
