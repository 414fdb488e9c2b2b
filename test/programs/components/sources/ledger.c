// The host of ledger.wit, for a component in any language. It runs in a directory with the file `entries`.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger.h"

#define OK(call) expect_ok(call, #call)

enum { WARM_UP_ROUNDS = 1000, ROUNDS = 3000 };

struct ledger_journal_page_t {
  char last_line[64];
  int line_count;
};

static gyre_store *store;
static int open_pages;

static void expect_ok(gyre_status status, const char *call) {
  if (status == GYRE_OK) return;
  fprintf(stderr, "%s: %s\n", call, ledger_store_message(store));
  exit(1);
}

static bool is(ledger_string_t text, const char *expected) {
  return text.len == strlen(expected) && memcmp(text.ptr, expected, text.len) == 0;
}

static ledger_journal_page_t *new_page(void) {
  open_pages++;
  return calloc(1, sizeof(ledger_journal_page_t));
}

static void destroy_page(void *user, ledger_instance *instance, ledger_journal_page_t *page) {
  open_pages--;
  free(page);
}

static gyre_status create_page(void *user, ledger_instance *instance, const ledger_string_t *title,
                               ledger_journal_own_page_t *ret) {
  assert(is(*title, "summary"));
  *ret = new_page();
  return GYRE_OK;
}

static gyre_status write_page(void *user, ledger_instance *instance, ledger_journal_borrow_page_t page,
                              const ledger_string_t *line) {
  snprintf(page->last_line, sizeof page->last_line, "%.*s", (int)line->len, line->ptr);
  page->line_count++;
  return GYRE_OK;
}

static gyre_status usual_tags(void *user, ledger_instance *instance, const ledger_string_t *account,
                              ledger_list_string_t *ret) {
  *ret = (ledger_list_string_t){ledger_alloc(instance, 2 * sizeof *ret->ptr), 2};
  if (!ret->ptr) return GYRE_OUT_OF_RESOURCES;
  ret->ptr[0] = *account;
  return ledger_string_dup(instance, &ret->ptr[1], "usual");
}

static void keep_books(ledger_instance *ledger, ledger_books_borrow_book_t book) {
  ledger_string_t path;
  ledger_books_option_list_entry_t loaded;
  ledger_string_set(&path, "/etc/passwd");
  OK(ledger_books_load(ledger, &path, &loaded));
  assert(!loaded.is_some);
  ledger_string_set(&path, "/data/entries");
  OK(ledger_books_load(ledger, &path, &loaded));
  assert(loaded.is_some && loaded.val.len == 3 && is(loaded.val.ptr[0].tags.ptr[1], "größe"));

  ledger_result_u32_string_t posted;
  OK(ledger_books_method_book_post(ledger, book, &(ledger_books_list_entry_t){loaded.val.ptr, 2}, &posted));
  assert(posted.is_err && is(posted.val.err, "off by -4999999999"));
  ledger_result_u32_string_free(ledger, &posted);
  OK(ledger_books_method_book_post(ledger, book, &loaded.val, &posted));
  assert(!posted.is_err && posted.val.ok == 3);
  ledger_books_option_list_entry_free(ledger, &loaded);

  ledger_books_list_balance_t balances;
  ledger_option_string_t tag = {true, {(uint8_t *)"\xff", 1}};
  assert(ledger_books_method_book_balances(ledger, book, &tag, &balances) == GYRE_BAD_ARGUMENT);
  ledger_string_set(&tag.val, "usual");
  OK(ledger_books_method_book_balances(ledger, book, &tag, &balances));
  assert(balances.len == 1 && is(balances.ptr[0].account, "café") && balances.ptr[0].cents == 1);
  ledger_books_list_balance_free(ledger, &balances);

  ledger_journal_page_t lent = {"", 0};
  ledger_journal_own_page_t summary;
  OK(ledger_books_method_book_report(ledger, book, &lent));
  OK(ledger_books_method_book_summary(ledger, book, &summary));
  assert(lent.line_count == 3 && summary->line_count == 3 && strcmp(summary->last_line, "rent 4999999999") == 0);
  destroy_page(NULL, ledger, summary);

  ledger_journal_own_page_t log;
  OK(ledger_books_method_book_restart(ledger, book, new_page(), &log));
  assert(log->line_count == 1 && strcmp(log->last_line, "posted 3") == 0);
  destroy_page(NULL, ledger, log);
}

int main(void) {
  const ledger_imports imports = {
      .import_journal_page_destructor = destroy_page,
      .import_journal_constructor_page = create_page,
      .import_journal_method_page_write = write_page,
      .import_journal_usual_tags = usual_tags,
  };
  const gyre_wasi wasi = {.directories = &(gyre_directory){".", "/data", 1}, .directory_count = 1};
  ledger_instance *ledger;
  assert(ledger_store_create(&store) == GYRE_OK);
  OK(ledger_instance_create(store, &imports, &wasi, &ledger));
  ledger_books_own_book_t dropped, forgotten;
  OK(ledger_books_constructor_book(ledger, new_page(), &dropped));
  OK(ledger_books_constructor_book(ledger, new_page(), &forgotten));
  ledger_books_borrow_book_t book = ledger_books_borrow_book(dropped);
  for (int i = 0; i < WARM_UP_ROUNDS; i++) keep_books(ledger, book);
  // The sanitizer sees only the host's memory. From here on, neither the guest nor the library can get any more.
  ledger_store_limit_memory(store, 0);
  for (int i = 0; i < ROUNDS; i++) keep_books(ledger, book);

  OK(ledger_books_book_drop_own(ledger, dropped));
  assert(ledger_books_book_drop_own(ledger, dropped) == GYRE_BAD_ARGUMENT);
  // Rust's book has dropped its log. componentize-py destroys no object, so there both logs go with the store.
  OK(ledger_store_destroy(store));
  assert(open_pages == 0);
  return 0;
}
