// Bodies under gravity: floating-point arithmetic, square roots and fields of records.

#include "kernel.h"
#include <math.h>

enum { BODIES = 24, STEPS = 180000 };
typedef struct { double x, y, z, vx, vy, vz, mass; } Body;
static Body bodies[BODIES];

static void advance(double time) {
  for (Body *a = bodies; a < bodies + BODIES; a++) {
    for (Body *b = a + 1; b < bodies + BODIES; b++) {
      double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
      double squared = dx * dx + dy * dy + dz * dz + 0.01, pull = time / (squared * sqrt(squared));
      a->vx -= dx * b->mass * pull, a->vy -= dy * b->mass * pull, a->vz -= dz * b->mass * pull;
      b->vx += dx * a->mass * pull, b->vy += dy * a->mass * pull, b->vz += dz * a->mass * pull;
    }
    a->x += time * a->vx, a->y += time * a->vy, a->z += time * a->vz;
  }
}

int main(void) {
  uint32_t state = seed;
  for (Body *body = bodies; body < bodies + BODIES; body++) {
    body->x = next_random(&state) % 1000 / 50.0;
    body->y = next_random(&state) % 1000 / 50.0;
    body->z = next_random(&state) % 1000 / 50.0;
    body->mass = 1 + next_random(&state) % 9;
  }
  for (int step = 0; step < STEPS; step++) advance(0.001);
  uint64_t checksum = 0;
  for (int i = 0; i < BODIES; i++) checksum = mix_double(checksum, bodies[i].x + bodies[i].y + bodies[i].z);
  return report(checksum);
}
