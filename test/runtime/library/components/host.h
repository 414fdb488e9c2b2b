// The host of relay.wat. Its callbacks give back what they get, unless a case has put another in `imports`.
#include "alpha.h"

#include "../harness.h"

#define TEXT(literal) ((alpha_string_t){(uint8_t *)(literal), sizeof(literal) - 1})
#define REFUSED(call, message) FAILS(call, GYRE_BAD_ARGUMENT, message)

struct alpha_host_file_t {
  uint32_t size;
};

static int open_files, pings;

static inline alpha_host_file_t *new_file(uint32_t size) {
  alpha_host_file_t *file = malloc(sizeof *file);
  file->size = size;
  open_files++;
  return file;
}

static void destroy_file(void *user, alpha_instance *instance, alpha_host_file_t *file) {
  CHECK(user == &pings);
  open_files--;
  free(file);
}

static gyre_status open_file(void *user, alpha_instance *instance, uint32_t size, alpha_host_own_file_t *ret) {
  *ret = new_file(size);
  return GYRE_OK;
}

static gyre_status size_of_file(void *user, alpha_instance *instance, alpha_host_borrow_file_t self, uint32_t *ret) {
  *ret = self->size;
  return GYRE_OK;
}

static gyre_status close_file(void *user, alpha_instance *instance, alpha_host_own_file_t file) {
  destroy_file(user, instance, file);
  return GYRE_OK;
}

static gyre_status same_items(void *user, alpha_instance *instance, const alpha_host_list_item_t *items,
                              alpha_host_list_item_t *ret) {
  *ret = *items;
  return GYRE_OK;
}

static gyre_status last_item(void *user, alpha_instance *instance, const alpha_host_list_item_t *items,
                             alpha_host_item_t *ret) {
  *ret = items->ptr[items->len - 1];
  return GYRE_OK;
}

static gyre_status copy_text(void *user, alpha_instance *instance, const alpha_string_t *text, alpha_string_t *ret) {
  *ret = (alpha_string_t){alpha_alloc(instance, text->len), text->len};
  if (!ret->ptr) return GYRE_OUT_OF_RESOURCES;
  if (text->len > 0) memcpy(ret->ptr, text->ptr, text->len);
  return GYRE_OK;
}

static gyre_status color_of(void *user, alpha_instance *instance, const alpha_host_shape_t *shape,
                            alpha_host_color_t color, alpha_host_color_t *ret) {
  *ret = shape->tag == ALPHA_HOST_SHAPE_CIRCLE ? (alpha_host_color_t)shape->val.circle : color;
  return GYRE_OK;
}

static gyre_status mix(void *user, alpha_instance *instance, int8_t a, float b, uint16_t c, int64_t d, bool e, double f,
                       uint32_t g, alpha_host_rights_t h, int16_t i, uint8_t j, uint64_t k, double *ret) {
  CHECK(a == -1 && c == 65535 && d == INT64_MIN && e && g == 0x10ffff && h == 5 && i == -300 && j == 255);
  CHECK(k == UINT64_MAX);
  *ret = b + f;
  return GYRE_OK;
}

static gyre_status ping(void *user, alpha_instance *instance) {
  ++*(int *)user;
  return GYRE_OK;
}

static alpha_imports imports = {
    .user = &pings,
    .import_host_file_destructor = destroy_file,
    .import_host_constructor_file = open_file,
    .import_host_method_file_size = size_of_file,
    .import_host_close = close_file,
    .import_host_items = same_items,
    .import_host_item_at = last_item,
    .import_host_text = copy_text,
    .import_host_shapes = color_of,
    .import_host_mix = mix,
    .import_host_ping = ping,
};

static inline alpha_instance *create(void) {
  alpha_instance *instance;
  OK(alpha_instance_create(store, &imports, NULL, &instance));
  return instance;
}
