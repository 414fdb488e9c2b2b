// Encodes a picture of shaded, grainy discs with loss and without, and decodes each result several times.

#include "driver.h"
#include "src/webp/decode.h"
#include "src/webp/encode.h"

static uint8_t *make_picture(int side, int grain) {
  uint8_t *pixels = calloc(side * side, 3);
  for (int disc = 0; disc < 100; disc++) {
    int radius = 4 + random_below(side / 6), colour = random_below(1 << 24);
    int left = random_below(side - 2 * radius), top = random_below(side - 2 * radius);
    for (int y = 0; y < 2 * radius; y++) {
      for (int x = 0; x < 2 * radius; x++) {
        if ((x - radius) * (x - radius) + (y - radius) * (y - radius) > radius * radius) continue;
        uint8_t *pixel = pixels + 3 * ((top + y) * side + left + x);
        int light = 30 * (x + y) / radius + random_below(grain);
        for (int channel = 0; channel < 3; channel++) pixel[channel] = (colour >> 8 * channel & 127) + light;
      }
    }
  }
  return pixels;
}

// Only pixels are summed up: the lossless encoder's choices may turn on the last bit of a library's logarithm.
static void add_decoded(uint8_t *encoded, size_t encoded_size, int side) {
  size_t size = 3 * side * side;
  uint8_t *pixels = malloc(size);
  for (int i = 0; i < 12; i++) require(WebPDecodeRGBInto(encoded, encoded_size, pixels, size, 3 * side) != NULL, "decoding");
  add_bytes(pixels, size);
  free(pixels);
}

int main(int argc, char **argv) {
  int training = is_training(argc, argv), side = training ? 450 : 750;
  uint8_t *pixels = make_picture(side, training ? 5 : 8), *encoded;
  for (int quality = 50; quality <= 90; quality += 20) {
    size_t size = WebPEncodeRGB(pixels, side, side, 3 * side, quality, &encoded);
    add_decoded(encoded, size, side);
  }
  size_t size = WebPEncodeLosslessRGB(pixels, side, side, 3 * side, &encoded);
  add_decoded(encoded, size, side);
  return print_checksum();
}
