// A guest's objects in the hands of its host.
#include "alpha.h"
#include "check.h"
#include "heap.h"
#include "shaken.h"

enum { MEBIBYTE = 1 << 20, MANY = 1000000 };

static gyre_status churn_and_return(void *user, heap_instance *instance, void *object, void **out) {
  (void)user;
  OK(heap_call_churn(instance, MANY));
  heap_reference_release(store, object);
  *out = object;
  return GYRE_OK;
}

static heap_instance *create_heap(void) {
  heap_imports imports = {.import_host_visit = {.callback = churn_and_return}};
  heap_instance *instance;
  OK(heap_instance_create(store, &imports, NULL, &instance));
  return instance;
}

CASE("a handle outlasts collections, and an object has only one") {
  heap_instance *instance = create_heap();
  void *inner, *outer, *again;
  OK(heap_call_cell(instance, 7, NULL, &inner));
  OK(heap_call_cell(instance, 8, inner, &outer));
  OK(heap_call_churn(instance, 2 * MANY));
  OK(heap_call_next(instance, outer, &again));
  CHECK(again == inner);
  heap_reference_release(store, again);
  OK(heap_call_churn(instance, 2 * MANY));
  GIVES(heap_call_number(instance, inner, &result), 7);
  GIVES(heap_call_number(instance, outer, &result), 8);
}

CASE("releasing lets an object go, and its handle is then refused") {
  heap_store_limit_memory(store, 32 * MEBIBYTE);
  heap_instance *instance = create_heap();
  void *array;
  for (int i = 0; i < 200; i++) {
    OK(heap_call_bytes(instance, 4 * MEBIBYTE, &array));
    heap_reference_release(store, array);
  }
  OK(heap_call_churn(instance, MANY));
  FAILS(heap_call_byte(instance, array, 0, &result), GYRE_BAD_ARGUMENT,
        "a reference has been released, or belongs to another store");
}

CASE("an instance that has run out of memory can be called again") {
  heap_store_limit_memory(store, 8 * MEBIBYTE);
  heap_instance *instance = create_heap();
  void *cell, *array;
  OK(heap_call_cell(instance, 5, NULL, &cell));
  for (int round = 0; round < 3; round++) {
    EQUAL(heap_call_churn(instance, MANY), GYRE_OUT_OF_RESOURCES);
    CHECK(strstr(heap_store_message(store), "out of memory for objects"));
    EQUAL(heap_call_bytes(instance, -1, &array), GYRE_OUT_OF_RESOURCES);
    OK(heap_global_set(heap_get_kept(instance), &(gyre_value){.ref = NULL}));
    OK(heap_call_churn(instance, MANY / 10));
  }
  GIVES(heap_call_number(instance, cell, &result), 5);
}

CASE("a failed cast and a bad index have statuses of their own") {
  heap_instance *instance = create_heap();
  void *array;
  OK(heap_call_bytes(instance, 3, &array));
  EQUAL(heap_call_number(instance, array, &result), GYRE_CAST_FAILURE);
  EQUAL(heap_call_byte(instance, array, 3, &result), GYRE_ARRAY_OUT_OF_BOUNDS);
  GIVES(heap_call_byte(instance, array, 2, &result), 0);
}

CASE("any pointer of the host's comes back from a field") {
  heap_instance *instance = create_heap();
  void *pointers[] = {NULL, (void *)1, (void *)0xc000008, &instance, (void *)UINTPTR_MAX}, *cell, *found;
  for (int i = 0; i < 5; i++) {
    OK(heap_call_wrap(instance, pointers[i], &cell));
    OK(heap_call_churn(instance, MANY));
    OK(heap_call_unwrap(instance, cell, &found));
    CHECK(found == pointers[i]);
  }
}

CASE("a collection inside a callback updates the frames below it") {
  GIVES(heap_call_visit(create_heap(), &result), 42);
}

CASE("tables and globals keep what the host puts there") {
  heap_instance *instance = create_heap();
  gyre_value value;
  OK(heap_call_cell(instance, 9, NULL, &value.ref));
  OK(heap_table_set(heap_get_shelf(instance), 1, value.ref));
  heap_reference_release(store, value.ref);
  OK(heap_call_churn(instance, 2 * MANY));
  OK(heap_table_get(heap_get_shelf(instance), 1, &value.ref));
  OK(heap_global_set(heap_get_kept(instance), &value));
  gyre_value copy;
  OK(heap_global_get(heap_get_kept(instance), &copy));
  CHECK(copy.ref == value.ref);
  GIVES(heap_call_number(instance, copy.ref, &result), 9);
}

CASE("a host that only stores its own pointers does not fill the heap") {
  heap_store_limit_memory(store, MEBIBYTE);
  heap_instance *instance = create_heap();
  void *cell, *found;
  OK(heap_call_cell(instance, 6, NULL, &cell));
  for (uintptr_t i = 1; i <= MANY / 5; i++) OK(heap_table_set(heap_get_shelf(instance), 1, (void *)i));
  for (uintptr_t i = 1; i <= MANY / 5; i++) OK(heap_global_set(heap_get_kept(instance), &(gyre_value){.ref = (void *)i}));
  OK(heap_table_get(heap_get_shelf(instance), 1, &found));
  CHECK(found == (void *)(MANY / 5));
  GIVES(heap_call_number(instance, cell, &result), 6);
}

CASE("exceptions outlast later throws, and two libraries share a heap") {
  heap_instance *instance = create_heap();
  shaken_imports imports = {.import_host_visit = {.untyped = unused}};
  shaken_instance *shaken;
  OK(shaken_instance_create(store, &imports, NULL, &shaken));
  void *exceptions[20], *cell;
  for (int i = 0; i < 20; i++) {
    OK(heap_call_cell(instance, i, NULL, &cell));
    OK(shaken_call_catch(shaken, cell, &exceptions[i]));
    heap_reference_release(store, cell);
  }
  for (int i = 0; i < 20; i++) {
    OK(shaken_call_payload(shaken, exceptions[i], &cell));
    GIVES(shaken_call_number(shaken, cell, &result), i);
  }
}

CASE("natively, destroying a store unmaps its heap") {
  long before = mapped_pages();
  gyre_store *own = store;
  OK(heap_store_create(&store));
  OK(heap_call_churn(create_heap(), MANY));
  OK(heap_store_destroy(store));
  store = own;
  CHECK(mapped_pages() - before < 100);
}
