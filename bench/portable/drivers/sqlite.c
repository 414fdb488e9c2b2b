// Runs SQL on a database in memory, and sums up the rows that come back.

#include "driver.h"
#include "sqlite3.h"

static const char measured[] = {
#embed "../inputs/sqlite-measure.sql" suffix(, 0)
};
static const char training[] = {
#embed "../inputs/sqlite-train.sql" suffix(, 0)
};

static int give_no_randomness(sqlite3_vfs *system, int size, char *bytes) {
  memset(bytes, 0, size);
  return size;
}

// SQLite wants a file system, though it opens no file.
int sqlite3_os_init(void) {
  static sqlite3_vfs system = {.iVersion = 1, .mxPathname = 64, .zName = "none", .xRandomness = give_no_randomness};
  return sqlite3_vfs_register(&system, 1);
}

int sqlite3_os_end(void) { return SQLITE_OK; }

static void pick(sqlite3_context *context, int count, sqlite3_value **arguments) {
  sqlite3_result_int(context, random_below(sqlite3_value_int(arguments[0])));
}

static int add_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++) add_bytes(values[i], values[i] ? strlen(values[i]) : 0);
  return 0;
}

int main(int argc, char **argv) {
  const char *script = is_training(argc, argv) ? training : measured;
  sqlite3 *database;
  require(sqlite3_open(":memory:", &database) == SQLITE_OK, "opening");
  sqlite3_create_function(database, "pick", 1, SQLITE_UTF8, NULL, pick, NULL, NULL);
  int status = sqlite3_exec(database, script, add_row, NULL, NULL);
  require(status == SQLITE_OK, sqlite3_errmsg(database));
  return print_checksum();
}
