// Deflates text at three levels, and inflates each result several times.

#include "driver.h"
#include "zlib.h"

int main(int argc, char **argv) {
  int training = is_training(argc, argv);
  uLong size = training ? 1500000 : 4000000, room = compressBound(size);
  uint8_t *text = make_text(size, training ? 3000 : 8000), *packed = malloc(room), *unpacked = malloc(size);
  for (int level = 1; level <= 9; level += 4) {
    uLong packed_size = room, unpacked_size = size;
    require(compress2(packed, &packed_size, text, size, level) == Z_OK, "deflating");
    for (int i = 0; i < 5; i++) require(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK, "inflating");
    require(!memcmp(text, unpacked, size), "the round trip");
    add_number(crc32(0, packed, packed_size));
  }
  return print_checksum();
}
