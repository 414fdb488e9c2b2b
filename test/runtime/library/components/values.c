#include "host.h"

static int16_t PATH[] = {-1, 300};
static alpha_string_t NOTES[] = {{(uint8_t *)"one", 3}, {NULL, 0}};
static alpha_tuple2_string_u32_t PRICES[] = {{{(uint8_t *)"tea", 3}, 7}};

static alpha_host_item_t sample(void) {
  return (alpha_host_item_t){
      -5, UINT64_MAX - 1, 0x1f600, ALPHA_HOST_COLOR_BLUE, ALPHA_HOST_RIGHTS_READ | ALPHA_HOST_RIGHTS_RUN, TEXT("größe"),
      {ALPHA_HOST_SHAPE_PATH, {.path = {PATH, 2}}}, {true, {NOTES, 2}}, {false, {.ok = {true, 2.5}}}, {{1, 2, 3}}, {PRICES, 1},
  };
}

static void expect_text(alpha_string_t text, const char *expected) {
  EQUAL(text.len, strlen(expected));
  EQUAL(strcmp((const char *)text.ptr, expected), 0);
}

static void expect_sample(const alpha_host_item_t *item) {
  CHECK(item->tiny == -5 && item->wide == UINT64_MAX - 1 && item->letter == 0x1f600 && item->color == 2 && item->rights == 5);
  expect_text(item->name, "größe");
  CHECK(item->shape.tag == ALPHA_HOST_SHAPE_PATH && item->shape.val.path.len == 2);
  EQUAL(memcmp(item->shape.val.path.ptr, PATH, sizeof PATH), 0);
  CHECK(item->notes.is_some && item->notes.val.len == 2);
  expect_text(item->notes.val.ptr[0], "one");
  expect_text(item->notes.val.ptr[1], "");
  CHECK(!item->outcome.is_err && item->outcome.val.ok.f0 && item->outcome.val.ok.f1 == 2.5);
  CHECK(item->corner.items[0] == 1 && item->corner.items[2] == 3 && item->prices.len == 1 && item->prices.ptr[0].f1 == 7);
  expect_text(item->prices.ptr[0].f0, "tea");
}

CASE("a value of every type goes to the guest, on to a callback, and all the way back") {
  alpha_instance *guest = create();
  alpha_host_item_t given[] = {{.shape = {ALPHA_HOST_SHAPE_LABEL, {.label = TEXT("x")}}, .outcome = {true, {.err = TEXT("no")}}}, sample()};
  alpha_host_list_item_t items;
  OK(alpha_items(guest, &(alpha_host_list_item_t){given, 2}, &items));
  EQUAL(items.len, 2);
  expect_text(items.ptr[0].shape.val.label, "x");
  expect_text(items.ptr[0].outcome.val.err, "no");
  CHECK(!items.ptr[0].notes.is_some);
  expect_sample(&items.ptr[1]);

  alpha_host_item_t item;
  OK(alpha_item_at(guest, &items, &item));
  alpha_host_list_item_free(guest, &items);
  CHECK(items.ptr == NULL && items.len == 0);
  expect_sample(&item);
  alpha_host_item_free(guest, &item);
}

CASE("numbers pass in registers and on the stack, and a variant's payload in another's type") {
  alpha_instance *guest = create();
  double sum;
  OK(alpha_mix(guest, -1, 1.5f, 65535, INT64_MIN, true, 0.25, 0x10ffff, 5, -300, 255, UINT64_MAX, &sum));
  CHECK(sum == 1.75);
  alpha_host_color_t colors[2] = {9, 9};
  OK(alpha_shapes(guest, &(alpha_host_shape_t){ALPHA_HOST_SHAPE_CIRCLE, {.circle = 2}}, 0, colors));
  CHECK(colors[0] == 2 && colors[1] == 9);
  OK(alpha_shapes(guest, &(alpha_host_shape_t){ALPHA_HOST_SHAPE_LABEL, {.label = TEXT("é")}}, 1, colors));
  EQUAL(colors[0], 1);
}

CASE("strings are converted for a guest with UTF-16, and pass straight through an import that is exported") {
  alpha_instance *guest = create();
  const char *texts[] = {"", "plain", "größe", "a€😀"};
  for (int i = 0; i < 4; i++) {
    alpha_string_t text;
    alpha_string_set(&text, texts[i]);
    OK(alpha_wide(guest, &text, &text));
    expect_text(text, texts[i]);
    OK(alpha_straight(guest, &text, &text));
    expect_text(text, texts[i]);
  }
}

static void expect_refused(alpha_instance *guest, alpha_host_item_t item, const char *reason) {
  char message[200];
  alpha_host_item_t given[] = {sample(), item};
  alpha_host_list_item_t untouched = {given, 7};
  snprintf(message, sizeof message, "argument 1 is refused: %s", reason);
  REFUSED(alpha_items(guest, &(alpha_host_list_item_t){given, 2}, &untouched), message);
  CHECK(untouched.ptr == given && untouched.len == 7);
}

#define REFUSED_ITEM(reason, ...) expect_refused(guest, (alpha_host_item_t){__VA_ARGS__}, reason)

CASE("a bad value is refused before the guest runs, which can then be called") {
  alpha_instance *guest = create();
  REFUSED_ITEM("invalid char", .letter = 0xd800);
  REFUSED_ITEM("invalid char", .letter = 0x110000);
  REFUSED_ITEM("invalid discriminant", .color = 3);
  REFUSED_ITEM("invalid discriminant", .shape.tag = 4);
  REFUSED_ITEM("a flag that the type does not have", .rights = 8);
  REFUSED_ITEM("invalid UTF-8", .name = TEXT("12345678\xc3"));
  REFUSED_ITEM("invalid UTF-8", .notes = {true, {&TEXT("\xed\xa0\x80"), 1}});
  REFUSED_ITEM("a list or string with a length but a null pointer", .prices.len = 1);
  REFUSED_ITEM("a list or string of 256 MiB or more", .name = {(uint8_t *)"", 1 << 28});
  REFUSED_ITEM("a list or string of 256 MiB or more", .shape = {3, {.path = {PATH, (size_t)1 << 63}}});
  alpha_string_t text = TEXT("fine");
  alpha_host_color_t color;
  REFUSED(alpha_shapes(guest, &(alpha_host_shape_t){0}, 3, &color), "argument 2 is refused: invalid discriminant");
  REFUSED(alpha_text(guest, NULL, &text), "argument 1 is refused: a null pointer");
  REFUSED(alpha_text(guest, &text, NULL), "argument 2 is refused: a null pointer");
  EQUAL(alpha_text(NULL, &text, &text), GYRE_BAD_ARGUMENT);
  GIVES(alpha_allocations(guest, (uint32_t *)&result), 0);
  OK(alpha_text(guest, &text, &text));
  expect_text(text, "fine");
}

static gyre_status bad_text(void *user, alpha_instance *instance, const alpha_string_t *text, alpha_string_t *ret) {
  return alpha_string_dup(instance, ret, "\xff");
}

CASE("a callback's bad result fails the call") {
  imports.import_host_text = bad_text;
  alpha_string_t text = TEXT("");
  FAILS(alpha_text(create(), &text, &text), GYRE_HOST_ERROR,
        "the result of the callback \"test:relay/host@1.0.0#text\" is refused: invalid UTF-8");
}

CASE("a guest's bad result is a status") {
  alpha_string_t text = {NULL, 7};
  FAILS(alpha_forge(create(), 200 << 16, 1, &text), GYRE_ABI_VIOLATION, "string out of bounds");
  CHECK(text.ptr == NULL && text.len == 7);
}

CASE("what is freed is used again, and freeing anything else does nothing") {
  alpha_instance *guest = create();
  alpha_store_limit_memory(store, (200 << 16) + (4 << 20));
  alpha_host_item_t item = sample();
  alpha_host_list_item_t items, copy;
  for (int i = 0; i < 50000; i++) {
    OK(alpha_items(guest, &(alpha_host_list_item_t){&item, 1}, &items));
    copy = items;
    alpha_host_list_item_free(guest, &items);
    alpha_host_list_item_free(guest, &copy);
  }
  alpha_string_t large = {calloc(1, 1 << 19), 1 << 19}, text;
  for (int i = 0; i < 20; i++) {
    OK(alpha_text(guest, &large, &text));
    alpha_string_free(guest, &text);
  }
  alpha_host_item_free(guest, &item);
  alpha_host_item_free(guest, NULL);
  EQUAL(NOTES[0].len, 3);

  int kept = 0;
  while (alpha_forge(guest, 0, 1 << 19, &text) == GYRE_OK) kept++;
  EQUAL(kept, 3);
  expect_failure(GYRE_OUT_OF_RESOURCES, "out of memory for a result, or past the limit on memory", __FILE__, __LINE__);
  free(large.ptr);
}

CASE("many results live at once, and are freed in any order") {
  enum { COUNT = 5000 };
  static alpha_string_t texts[COUNT];
  alpha_instance *guest = create();
  char digits[COUNT][8];
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < COUNT; i++) {
      snprintf(digits[i], sizeof digits[i], "%d", i);
      if (!texts[i].ptr) OK(alpha_string_dup(guest, &texts[i], digits[i]));
    }
    for (int i = 0; i < COUNT / 2; i++) alpha_string_free(guest, &texts[i * (round + 7) % COUNT]);
    for (int i = 0; i < COUNT; i++) if (texts[i].ptr) expect_text(texts[i], digits[i]);
  }
  // With no room for more, each new block is one that was freed.
  int count = 0;
  for (int i = 0; i < COUNT; i++) alpha_string_free(guest, &texts[i]);
  alpha_store_limit_memory(store, 1);
  while (alpha_alloc(guest, 1)) count++;
  EQUAL(count, COUNT);
}
