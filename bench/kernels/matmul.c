// Dense matrix multiplication: a tight floating-point loop with a strided access.

#include "kernel.h"

enum { SIZE = 200, ROUNDS = 40 };
static double a[SIZE][SIZE], b[SIZE][SIZE], product[SIZE][SIZE];

static void multiply(void) {
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column < SIZE; column++) {
      double sum = 0;
      for (int k = 0; k < SIZE; k++) sum += a[row][k] * b[k][column];
      product[row][column] = sum;
    }
  }
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < SIZE * SIZE; i++) {
      a[i / SIZE][i % SIZE] = next_random(&state) % 1000 / 7.0;
      b[i / SIZE][i % SIZE] = next_random(&state) % 1000 / 9.0;
    }
    multiply();
    for (int i = 0; i < SIZE * SIZE; i++) checksum = mix_double(checksum, product[i / SIZE][i % SIZE]);
  }
  return report(checksum);
}
