// Converts the image on standard input to PPM. The decoder has 64 MiB and two seconds, and can reach nothing else.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image.h"

enum { MOST_FILE_BYTES = 16 << 20 };

static gyre_store *store;
static gyre_extern *memory;

static void quit(const char *reason) {
  fprintf(stderr, "to-ppm: %.200s\n", reason);
  exit(1);
}

static void check(gyre_status status) {
  if (status != GYRE_OK) quit(image_store_message(store));
}

// The guest's pointers are offsets in its memory, and not to be trusted.
static uint8_t *bytes_at(int32_t pointer, uint64_t count) {
  uint64_t size = image_memory_size(memory);
  if (pointer == 0 || count > size || (uint32_t)pointer > size - count) quit("the decoder gave a bad pointer");
  return image_memory_data(memory) + (uint32_t)pointer;
}

int main(void) {
  if (image_store_create(&store) != GYRE_OK) quit("cannot create a store");
  image_store_limit_memory(store, 64 << 20);
  const int no_streams[] = {-1, -1, -1};
  const gyre_wasi wasi = {.streams = no_streams};
  image_instance *decoder;
  check(image_instance_create(store, NULL, &wasi, &decoder));
  check(image_call__initialize(decoder));
  memory = image_get_memory(decoder);

  int32_t file, dimensions, pixels;
  check(image_call_malloc(decoder, MOST_FILE_BYTES, &file));
  check(image_call_malloc(decoder, 8, &dimensions));
  size_t size = fread(bytes_at(file, MOST_FILE_BYTES), 1, MOST_FILE_BYTES, stdin);
  check(image_store_set_timeout(store, 2000000000));
  check(image_call_decode(decoder, file, (int32_t)size, dimensions, &pixels));
  if (pixels == 0) {
    int32_t reason;
    check(image_call_failure_reason(decoder, &reason));
    quit(reason != 0 ? (const char *)bytes_at(reason, 200) : "the image cannot be decoded");
  }

  uint32_t sides[2];
  memcpy(sides, bytes_at(dimensions, sizeof sides), sizeof sides);
  uint64_t count = (uint64_t)sides[0] * sides[1];
  if (count > UINT32_MAX) quit("the decoder gave a bad size");
  printf("P6 %u %u 255\n", sides[0], sides[1]);
  fwrite(bytes_at(pixels, 3 * count), 3, count, stdout);
  image_store_destroy(store);
  return 0;
}
