// The code that goes into the sandbox: stb_image, from Debian's libstb-dev, compiled to wasm.

#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#include <stb_image.h>

// Gives three bytes a pixel, or null. `dimensions` receives the width and the height.
__attribute__((export_name("decode"))) unsigned char *decode(const unsigned char *file, int size, int *dimensions) {
  return stbi_load_from_memory(file, size, &dimensions[0], &dimensions[1], NULL, 3);
}

__attribute__((export_name("failure_reason"))) const char *failure_reason(void) {
  return stbi_failure_reason();
}
