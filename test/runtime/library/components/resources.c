#include "host.h"
#include "moving.h"

#define UNKNOWN "argument 1 is refused: a handle that has been dropped or given away, or is not this instance's"
#define IN_USE "is refused: a handle that the call both takes and uses again"
#define BROKEN "a call has failed in this instance, which therefore takes no more"

static alpha_own_counter_t new_counter(alpha_instance *guest, uint32_t value) {
  alpha_own_counter_t counter;
  OK(alpha_constructor_counter(guest, value, &counter));
  return counter;
}

static gyre_status read_counter(alpha_instance *guest, alpha_own_counter_t counter) {
  return alpha_method_counter_get(guest, alpha_borrow_counter(counter), (uint32_t *)&result);
}

CASE("a guest's resource is made, borrowed, given away and dropped") {
  alpha_instance *guest = create();
  alpha_own_counter_t first = new_counter(guest, 3), second = new_counter(guest, 40), sum;
  OK(alpha_static_counter_merge(guest, first, alpha_borrow_counter(second), &sum));
  GIVES(read_counter(guest, sum), 43);
  REFUSED(read_counter(guest, first), UNKNOWN);
  OK(alpha_counter_drop_own(guest, second));
  GIVES(alpha_destroyed(guest, (uint32_t *)&result), 40);
  REFUSED(alpha_counter_drop_own(guest, second), UNKNOWN);
}

CASE("a stale, foreign or forged handle is refused, although its place is in use") {
  alpha_instance *guest = create(), *other = create();
  alpha_own_counter_t stale = new_counter(guest, 1);
  OK(alpha_counter_drop_own(guest, stale));
  alpha_own_counter_t fresh = new_counter(guest, 2), foreign = new_counter(other, 3);
  REFUSED(read_counter(guest, stale), UNKNOWN);
  REFUSED(read_counter(guest, foreign), UNKNOWN);
  REFUSED(read_counter(other, stale), UNKNOWN);
  REFUSED(read_counter(guest, (alpha_own_counter_t){0}), UNKNOWN);
  REFUSED(read_counter(guest, (alpha_own_counter_t){UINT64_MAX}), UNKNOWN);
  GIVES(read_counter(guest, fresh), 2);
}

CASE("handles pass in lists, and a call that would take one twice takes none") {
  enum { COUNT = 100 };
  alpha_instance *guest = create();
  alpha_tuple2_u8_own_counter_t given[COUNT + 1];
  alpha_list_tuple2_u8_own_counter_t back;
  for (int i = 0; i < COUNT; i++) given[i] = (alpha_tuple2_u8_own_counter_t){i, new_counter(guest, 2 * i)};
  given[COUNT] = given[5];
  REFUSED(alpha_counters(guest, &(alpha_list_tuple2_u8_own_counter_t){given, COUNT + 1}, &back), "argument 1 " IN_USE);
  alpha_own_counter_t one = given[1].f1;
  REFUSED(alpha_static_counter_merge(guest, one, alpha_borrow_counter(one), &one), "argument 2 " IN_USE);
  OK(alpha_counters(guest, &(alpha_list_tuple2_u8_own_counter_t){given, COUNT}, &back));
  for (int i = 0; i < COUNT; i++) GIVES(read_counter(guest, back.ptr[i].f1), 2 * back.ptr[i].f0);
  REFUSED(read_counter(guest, one), UNKNOWN);
}

CASE("the host's resource is made, lent, given back and destroyed") {
  alpha_instance *guest = create();
  alpha_host_own_file_t file, back;
  OK(alpha_open(guest, 12, &file));
  GIVES(alpha_peek(guest, file, (uint32_t *)&result), 12);
  OK(alpha_keep(guest, &TEXT(""), file, 'a'));
  OK(alpha_give_back(guest, &back));
  CHECK(back == file && open_files == 1);
  OK(alpha_close(guest, file));
  OK(alpha_discard(guest, new_file(1)));
  EQUAL(open_files, 0);
  REFUSED(alpha_peek(guest, NULL, (uint32_t *)&result), "argument 1 is refused: a null resource");
}

CASE("a refused call takes no resource, and those that a guest still owns are destroyed with its store") {
  alpha_instance *guest;
  OK(alpha_instance_create(NULL, &imports, NULL, &guest));
  alpha_host_file_t *refused = new_file(1), *lent = new_file(2);
  EQUAL(alpha_keep(guest, &TEXT(""), refused, 0xd800), GYRE_BAD_ARGUMENT);
  GIVES(alpha_peek(guest, lent, (uint32_t *)&result), 2);
  OK(alpha_keep(guest, &TEXT(""), new_file(3), 'a'));
  // The guest's realloc traps before the file has reached it.
  alpha_string_t huge = {calloc(1, 20 << 20), 20 << 20};
  EQUAL(alpha_keep(guest, &huge, new_file(4), 'a'), GYRE_ABI_VIOLATION);
  EQUAL(open_files, 4);
  OK(alpha_instance_destroy(guest));
  EQUAL(open_files, 2);
  free(refused), free(lent), free(huge.ptr);
}

CASE("a missing callback is named, and the start function has its callbacks") {
  alpha_instance *guest = create();
  EQUAL(pings, 1);
  imports.import_host_file_destructor = NULL;
  alpha_host_file_t file = {1};
  OK(alpha_discard(create(), &file));
  imports.import_host_mix = NULL;
  FAILS(alpha_instance_create(store, &imports, NULL, &guest), GYRE_MISSING_IMPORT,
        "the callback \"test:relay/host@1.0.0#mix\" is missing");
  EQUAL(alpha_instance_create(NULL, NULL, NULL, &guest), GYRE_MISSING_IMPORT);
}

CASE("after a trap an instance takes no calls, but its results can be freed and others go on") {
  alpha_instance *guest = create(), *other = create();
  alpha_own_counter_t counter = new_counter(guest, 1);
  alpha_string_t text = TEXT("kept");
  OK(alpha_text(guest, &text, &text));
  EQUAL(alpha_crash(guest), GYRE_UNREACHABLE);
  gyre_frame frames[4];
  EQUAL(alpha_store_backtrace(store, frames, 4), 2);
  CHECK(strcmp(frames[0].name, "crash") == 0 && strcmp(frames[1].name, "canon export crash") == 0);
  REFUSED(alpha_ping(guest), BROKEN);
  REFUSED(alpha_counter_drop_own(guest, counter), BROKEN);
  alpha_string_free(guest, &text);
  CHECK(text.ptr == NULL);
  OK(alpha_ping(other));
}

static alpha_instance *neighbour;
static gyre_status answer;

static gyre_status call_again(void *user, alpha_instance *instance) {
  REFUSED(alpha_ping(instance), "the instance is in the middle of a call, or one has failed in it");
  EQUAL(alpha_store_destroy(store), GYRE_BAD_ARGUMENT);
  OK(alpha_ping(neighbour));
  return answer == GYRE_HOST_ERROR ? alpha_store_fail(store, "no luck") : answer;
}

CASE("a callback may call another instance but not its own, and its failure ends the call") {
  neighbour = create();
  imports.import_host_ping = call_again;
  alpha_instance *guests[] = {create(), create(), create()};
  OK(alpha_ping(guests[0]));
  answer = GYRE_HOST_ERROR;
  FAILS(alpha_ping(guests[0]), GYRE_HOST_ERROR, "no luck");
  answer = GYRE_BAD_ARGUMENT;
  EQUAL(alpha_ping(guests[1]), GYRE_HOST_ERROR);
  answer = (gyre_status)99;
  FAILS(alpha_ping(guests[2]), GYRE_HOST_ERROR, "the callback \"test:relay/host@1.0.0#ping\" has failed");
}

CASE("an interruption ends a guest's loop, and never a free") {
  alpha_instance *guest = create();
  alpha_host_list_item_t items;
  OK(alpha_items(guest, &(alpha_host_list_item_t){&(alpha_host_item_t){.name = TEXT("x")}, 1}, &items));
  alpha_store_interrupt(store);
  alpha_host_list_item_free(guest, &items);
  CHECK(items.ptr == NULL);
  EQUAL(alpha_spin(guest), GYRE_INTERRUPTED);
  guest = create();
  OK(alpha_store_set_timeout(store, 1000000));
  EQUAL(alpha_spin(guest), GYRE_INTERRUPTED);
}

static gyre_status collect(void *other, moving_instance *instance) {
  pings++;
  return moving_allocate(other, 7);
}

static void collect_in_destructor(void *other, moving_instance *instance, moving_thing_t *thing) {
  OK(collect(other, instance));
}

CASE("a guest's objects move while it waits for a callback or a destructor") {
  moving_instance *guest, *other;
  OK(moving_instance_create(store, &(moving_imports){.import_visit = collect}, NULL, &other));
  OK(moving_instance_create(store, &(moving_imports){other, collect_in_destructor, collect}, NULL, &guest));
  GIVES(moving_hold(guest, (moving_thing_t *)&pings, &result), 42);
  EQUAL(pings, 2);
}
