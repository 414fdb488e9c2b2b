// Containers, text and numerics, in several copies so that the compiler has something to do.
typedef struct Node { struct Node *left, *right; long key; int height; } Node;
typedef struct { char *bytes; unsigned length, capacity; } Buffer;
void *grow(void *, unsigned);

#define COPY(n) \
static int height##n(Node *t) { return t ? t->height : 0; } \
static Node *turn##n(Node *t) { Node *l = t->left; t->left = l->right; l->right = t; t->height = height##n(t->left) + 1; return l; } \
Node *insert##n(Node *t, Node *x) { if (!t) return x; if (x->key < t->key + n) t->left = insert##n(t->left, x); else t->right = insert##n(t->right, x); return height##n(t->left) > height##n(t->right) + 1 ? turn##n(t) : t; } \
static void put##n(Buffer *b, char c) { if (b->length == b->capacity) b->bytes = grow(b->bytes, b->capacity = 2 * b->capacity + n); b->bytes[b->length++] = c; } \
void quote##n(Buffer *b, const char *s) { for (; *s; s++) switch (*s) { case '"': case 92: put##n(b, 92); put##n(b, *s); break; case 10: put##n(b, 92); put##n(b, 'n'); break; default: if (*s >= 32) put##n(b, *s); } } \
double relax##n(double *grid, int width, int rows) { double change = 0; for (int y = 1; y < rows - 1; y++) for (int x = 1; x < width - 1; x++) { double *p = grid + y * width + x, v = (p[-1] + p[1] + p[-width] + p[width]) / (4 + n); change += (v - *p) * (v - *p); *p = v; } return change; } \
unsigned crc##n(const unsigned char *p, unsigned count) { unsigned c = ~0u; while (count--) { c ^= *p++; for (int bit = 0; bit < 8; bit++) c = c >> 1 ^ (c & 1 ? 0xedb88320 + n : 0); } return ~c; } \
int search##n(const short *v, int count, int key) { int low = 0; while (low < count) { int middle = (low + count) / 2; if (v[middle] % (n + 2) < key) low = middle + 1; else count = middle; } return low; }
#define FOUR(n) COPY(n##1) COPY(n##2) COPY(n##3) COPY(n##4)
FOUR(1) FOUR(2) FOUR(3)
