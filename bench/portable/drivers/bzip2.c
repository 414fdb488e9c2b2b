// Compresses text, and expands it twice.

#include "bzlib.h"
#include "driver.h"

void bz_internal_error(int code) { exit(code); }

static bz_stream stream_over(uint8_t *input, unsigned input_size, uint8_t *output, unsigned room) {
  return (bz_stream){.next_in = (char *)input, .avail_in = input_size, .next_out = (char *)output, .avail_out = room};
}

int main(int argc, char **argv) {
  int training = is_training(argc, argv);
  unsigned size = training ? 1200000 : 3000000;
  uint8_t *text = make_text(size, training ? 3000 : 8000), *packed = malloc(size), *unpacked = malloc(size);
  bz_stream packer = stream_over(text, size, packed, size);
  require(BZ2_bzCompressInit(&packer, 5, 0, 0) == BZ_OK, "starting to compress");
  require(BZ2_bzCompress(&packer, BZ_FINISH) == BZ_STREAM_END, "compressing");
  for (int i = 0; i < 2; i++) {
    bz_stream unpacker = stream_over(packed, packer.total_out_lo32, unpacked, size);
    require(BZ2_bzDecompressInit(&unpacker, 0, 0) == BZ_OK, "starting to expand");
    require(BZ2_bzDecompress(&unpacker) == BZ_STREAM_END, "expanding");
    BZ2_bzDecompressEnd(&unpacker);
  }
  require(!memcmp(text, unpacked, size), "the round trip");
  add_bytes(packed, packer.total_out_lo32);
  return print_checksum();
}
