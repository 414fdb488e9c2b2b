// Simplifies a rough terrain to several levels of detail, and orders and encodes each for drawing.

#include <vector>

#include "driver.h"
#include "meshoptimizer.h"

struct Vertex {
  float x, y, z;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<unsigned> indices;
};

static Mesh make_terrain(unsigned side) {
  Mesh mesh;
  for (unsigned at = 0; at < side * side; at++) {
    unsigned x = at % side, y = at / side;
    float around = x && y ? (mesh.vertices[at - 1].z + mesh.vertices[at - side].z) / 2 : 0;
    mesh.vertices.push_back({float(x), float(y), around + random_below(256) / 256.0f - 0.5f});
    if (x && y) mesh.indices.insert(mesh.indices.end(), {at, at - 1, at - side, at - side, at - 1, at - side - 1});
  }
  return mesh;
}

static void add_encoded(Mesh mesh) {
  unsigned *indices = mesh.indices.data();
  Vertex *vertices = mesh.vertices.data();
  size_t index_count = mesh.indices.size(), vertex_count = mesh.vertices.size();
  meshopt_optimizeVertexCache(indices, indices, index_count, vertex_count);
  meshopt_optimizeOverdraw(indices, indices, index_count, &vertices->x, vertex_count, sizeof(Vertex), 1.05f);
  vertex_count = meshopt_optimizeVertexFetch(vertices, indices, index_count, vertices, vertex_count, sizeof(Vertex));
  std::vector<uint8_t> bytes(meshopt_encodeIndexBufferBound(index_count, vertex_count));
  add_bytes(bytes.data(), meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), indices, index_count));
  bytes.resize(meshopt_encodeVertexBufferBound(vertex_count, sizeof(Vertex)));
  add_bytes(bytes.data(), meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), vertices, vertex_count, sizeof(Vertex)));
}

int main(int argc, char **argv) {
  bool training = is_training(argc, argv);
  for (int round = 0; round < (training ? 4 : 13); round++) {
    Mesh mesh = make_terrain(training ? 130 : 180);
    for (int level = 0; level < 4; level++) {
      add_encoded(mesh);
      size_t count = mesh.indices.size();
      mesh.indices.resize(meshopt_simplify(mesh.indices.data(), mesh.indices.data(), count, &mesh.vertices[0].x,
                                           mesh.vertices.size(), sizeof(Vertex), count / 2, 1.0f));
    }
  }
  return print_checksum();
}
