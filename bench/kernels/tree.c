// Insertions into and searches of a treap: pointer chasing, and small recursive functions.

#include "kernel.h"

enum { KEYS = 20000, ROUNDS = 32 };
typedef struct Node { uint32_t key, priority; struct Node *children[2]; } Node;
static Node nodes[KEYS];

static Node *insert(Node *root, Node *node) {
  if (!root) return node;
  int side = node->key > root->key;
  Node *child = root->children[side] = insert(root->children[side], node);
  if (child->priority <= root->priority) return root;
  root->children[side] = child->children[!side];
  child->children[!side] = root;
  return child;
}

static int depth_of(const Node *node, uint32_t key) {
  int depth = 0;
  for (; node && node->key != key; depth++) node = node->children[key > node->key];
  return depth;
}

static uint64_t fold(const Node *node, uint64_t checksum) {
  return node ? fold(node->children[1], mix(fold(node->children[0], checksum), node->key)) : checksum;
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Node *root = NULL;
    for (int i = 0; i < KEYS; i++) {
      nodes[i] = (Node){.key = next_random(&state)};
      nodes[i].priority = next_random(&state);
      root = insert(root, &nodes[i]);
    }
    for (int i = 0; i < 2 * KEYS; i++) checksum += depth_of(root, next_random(&state));
    checksum = fold(root, checksum);
  }
  return report(checksum);
}
