// Compresses text at levels that take different strategies, and expands each result several times.

#include "driver.h"
#include "zstd.h"

int main(int argc, char **argv) {
  static const struct { int level, rounds; } plan[] = {{1, 12}, {3, 10}, {7, 3}, {16, 1}};
  int training = is_training(argc, argv);
  size_t size = training ? 600000 : 1200000, room = ZSTD_compressBound(size);
  uint8_t *text = make_text(size, training ? 3000 : 8000), *packed = malloc(room), *unpacked = malloc(size);
  ZSTD_CCtx *packer = ZSTD_createCCtx();
  ZSTD_DCtx *unpacker = ZSTD_createDCtx();
  for (int step = 0; step < 4; step++) {
    size_t packed_size = 0;
    for (int i = 0; i < plan[step].rounds; i++) {
      packed_size = ZSTD_compressCCtx(packer, packed, room, text, size, plan[step].level);
    }
    require(!ZSTD_isError(packed_size), "compressing");
    for (int i = 0; i < 30; i++) {
      require(ZSTD_decompressDCtx(unpacker, unpacked, size, packed, packed_size) == size, "expanding");
    }
    require(!memcmp(text, unpacked, size), "the round trip");
    add_bytes(packed, packed_size);
  }
  return print_checksum();
}
