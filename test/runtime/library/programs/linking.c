// Two libraries in one program, and what a host makes for their imports.
#include "alpha.h"
#include "beta.h"
#include "keeper.h"
#include "check.h"

static beta_imports exports_of(alpha_instance *alpha) {
  return (beta_imports){
      .import_alpha_add = {.item = alpha_instance_find(alpha, "add", 3)},
      .import_alpha_memory = {.item = alpha_get_memory(alpha)},
      .import_alpha_table = {.item = alpha_get_table(alpha)},
      .import_alpha_counter = {.item = alpha_get_counter(alpha)},
      .import_alpha_error = {.item = alpha_get_error(alpha)},
  };
}

static gyre_extern *make(gyre_type type, const gyre_value *initial) {
  gyre_extern *item;
  OK(alpha_extern_create(store, &type, initial, &item));
  return item;
}

CASE("libraries that were compiled apart share functions, types, state and exceptions") {
  alpha_instance *alpha = create_alpha(store, twice);
  beta_imports imports = exports_of(alpha);
  beta_instance *beta;
  OK(beta_instance_create(store, &imports, NULL, &beta));
  GIVES(alpha_call_count(alpha, &result), 21);
  OK(beta_call_store_sum(beta, 64, 100));
  GIVES(alpha_call_load(alpha, 64, &result), 121);
  GIVES(beta_call_binary(beta, 0, &result), 7);
  GIVES(beta_call_base(beta, 2, &result), 77);
  FAILS(beta_call_final(beta, 2, &result), GYRE_SIGNATURE_MISMATCH, "indirect call type mismatch in function 5");
  FAILS(beta_call_base(beta, 0, &result), GYRE_SIGNATURE_MISMATCH, "indirect call type mismatch in function 4");
  FAILS(beta_call_binary(beta, 3, &result), GYRE_UNINITIALIZED_ELEMENT, "uninitialized element in function 3");
  for (int i = 0; i < 20000; i++) GIVES(beta_call_catch(beta, i, &result), 2 * i);
}

CASE("a host makes memories, tables, globals and tags") {
  const uint8_t parameters[] = {GYRE_I32};
  gyre_extern *tag = make((gyre_type){.kind = GYRE_TAG, .parameters = parameters, .parameter_count = 1}, NULL);
  alpha_instance *alpha = create_alpha(store, twice);
  beta_imports imports = exports_of(alpha);
  gyre_value add = {.funcref = alpha_extern_address(imports.import_alpha_add.item)}, ten = {.i32 = 10};
  gyre_extern *memory = make((gyre_type){.kind = GYRE_MEMORY, .minimum = 2, .maximum = 3}, NULL);
  gyre_extern *table = make((gyre_type){.kind = GYRE_TABLE, .value_type = GYRE_FUNCREF, .minimum = 4, .maximum = 5}, &add);
  gyre_extern *global = make((gyre_type){.kind = GYRE_GLOBAL, .value_type = GYRE_I32, .is_mutable = 1}, &ten);
  imports.import_alpha_memory.item = memory;
  imports.import_alpha_table.item = table;
  imports.import_alpha_counter.item = global;
  imports.import_alpha_error.item = tag;
  beta_instance *beta;
  OK(beta_instance_create(store, &imports, NULL, &beta));

  ((gyre_value *)beta_extern_address(global))->i32 += 1;
  OK(beta_call_store_sum(beta, 100000, 4));
  EQUAL(beta_memory_data(memory)[100000], 15);
  CHECK(beta_memory_grow(memory, 2) == -1 && beta_memory_grow(memory, 1) == 2 && beta_memory_size(memory) == 3 << 16);
  CHECK(beta_table_grow(table, 2, NULL) == -1 && beta_table_grow(table, 1, add.funcref) == 4 && beta_table_size(table) == 5);
  GIVES(beta_call_binary(beta, 4, &result), 7);
  // The host's tag has the type of alpha's, but is another.
  OK(beta_table_set(table, 1, alpha_extern_address(alpha_instance_find(alpha, "throw", 5))));
  FAILS(beta_call_catch(beta, 1, &result), GYRE_UNCAUGHT_EXCEPTION, "uncaught exception");
}

CASE("exceptions are collected, but for those in the host's globals and tables") {
  keeper_imports imports = {
      .import_host_global.item = make((gyre_type){.kind = GYRE_GLOBAL, .value_type = GYRE_EXNREF, .is_mutable = 1}, NULL),
      .import_host_table.item = make((gyre_type){.kind = GYRE_TABLE, .value_type = GYRE_EXNREF, .minimum = 1, .maximum = 1}, NULL),
  };
  keeper_instance *keeper;
  keeper_store_limit_memory(store, 1 << 20);
  OK(keeper_instance_create(store, &imports, NULL, &keeper));
  OK(keeper_call_keep(keeper));
  OK(keeper_call_churn(keeper, 100000));
  GIVES(keeper_call_sum(keeper, &result), 123);
}

static void expect_refusal(beta_imports imports, gyre_status status, const char *message) {
  beta_instance *beta = (beta_instance *)&imports;
  FAILS(beta_instance_create(store, &imports, NULL, &beta), status, message);
  CHECK(beta == NULL);
}

CASE("bad imports and types are refused by name") {
  alpha_instance *alpha = create_alpha(store, twice), *stranger;
  FAILS(alpha_instance_create(store, NULL, NULL, &stranger), GYRE_MISSING_IMPORT, "the import \"host\" \"twice\" is missing");
  beta_imports imports = exports_of(alpha);
  imports.import_alpha_add.item = alpha_instance_find(alpha, "load", 4);
  expect_refusal(imports, GYRE_INCOMPATIBLE_IMPORT, "the import \"alpha\" \"add\" has another type");
  imports.import_alpha_add.item = alpha_get_memory(alpha);
  expect_refusal(imports, GYRE_INCOMPATIBLE_IMPORT, "the import \"alpha\" \"add\" is of another kind");
  imports = exports_of(alpha);
  imports.import_alpha_memory.item = make((gyre_type){.kind = GYRE_MEMORY}, NULL);
  expect_refusal(imports, GYRE_INCOMPATIBLE_IMPORT, "the import \"alpha\" \"memory\" has other limits");

  gyre_store *other;
  OK(beta_store_create(&other));
  imports = exports_of(create_alpha(other, twice));
  expect_refusal(imports, GYRE_INCOMPATIBLE_IMPORT, "the import \"alpha\" \"add\" belongs to another store");
  gyre_funcref foreign = alpha_extern_address(imports.import_alpha_add.item);
  FAILS(alpha_function_call(store, foreign, NULL), GYRE_BAD_ARGUMENT, "the function belongs to another store");
  beta_store_destroy(other);

  ((gyre_value *)alpha_extern_address(alpha_get_counter(alpha)))->i32 = 0;
  expect_refusal(exports_of(alpha), GYRE_DIVISION_BY_ZERO, "integer divide by zero in function 1 \"start\"");
  gyre_extern *item;
  gyre_type type = {.kind = GYRE_TABLE, .value_type = GYRE_I32};
  FAILS(alpha_extern_create(store, &type, NULL, &item), GYRE_BAD_ARGUMENT, "a table needs a reference type");
}
