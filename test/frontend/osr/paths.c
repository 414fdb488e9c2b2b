// Shortest paths in a random graph, and a digest of them: loops three deep, with continues and an early exit.

enum { NODES = 13 };
static unsigned distances[NODES][NODES];

__attribute__((export_name("paths"))) unsigned long long paths(unsigned seed) {
  unsigned long long digest = seed;
  double mean = 0;
  for (int i = 0; i < NODES * NODES; i++) distances[i / NODES][i % NODES] = (seed = seed * 1664525 + 1013904223) >> 24;
  for (int via = 0; via < NODES; via++) {
    for (int from = 0; from < NODES; from++) {
      if (from == via) continue;
      for (int to = 0; to < NODES; to++) {
        unsigned length = distances[from][via] + distances[via][to];
        if (length >= distances[from][to]) continue;
        distances[from][to] = length;
        digest = digest * 31 + length;
        if (digest % 101 == 0) goto next;
      }
      mean = mean / 2 + distances[from][0];
    }
  next:;
  }
  return digest + (unsigned)mean;
}
