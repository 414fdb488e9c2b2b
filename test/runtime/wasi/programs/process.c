// Clocks, polling, randomness, arguments and the environment.
#include <errno.h>
#include <unistd.h>

#include "check.h"

#define MILLISECOND 1000000ull
#define HOUR (3600000 * MILLISECOND)
#define ABSOLUTE __WASI_SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME

static __wasi_timestamp_t now(int clock) {
  __wasi_timestamp_t time = 0;
  OK(__wasi_clock_time_get(clock, 1, &time));
  return time;
}

static __wasi_subscription_t on_clock(int tag, int clock, __wasi_timestamp_t timeout, int flags) {
  return (__wasi_subscription_t){tag, {__WASI_EVENTTYPE_CLOCK, {.clock = {clock, timeout, 0, flags}}}};
}

static __wasi_subscription_t on_descriptor(int tag, int type, int fd) {
  return (__wasi_subscription_t){tag, {type, {.fd_read = {fd}}}};
}

static __wasi_event_t only_event(__wasi_subscription_t first, __wasi_subscription_t second) {
  __wasi_event_t events[2];
  __wasi_size_t count = 0;
  OK(__wasi_poll_oneoff((__wasi_subscription_t[]){first, second}, events, 2, &count));
  EQUAL(count, 1);
  OK(events[0].error);
  return events[0];
}

CASE("poll_oneoff sleeps on either clock, relative or absolute") {
  for (int clock = __WASI_CLOCKID_REALTIME; clock <= __WASI_CLOCKID_MONOTONIC; clock++) {
    for (int flags = 0; flags <= ABSOLUTE; flags++) {
      __wasi_timestamp_t deadline = now(clock) + 20 * MILLISECOND;
      __wasi_subscription_t soon = on_clock(2, clock, flags ? deadline : 20 * MILLISECOND, flags);
      __wasi_event_t event = only_event(on_clock(1, clock, -1, flags), soon);
      EQUAL(event.userdata, 2);
      EQUAL(event.type, __WASI_EVENTTYPE_CLOCK);
      CHECK(now(clock) >= deadline);
    }
    EQUAL(only_event(on_clock(1, clock, 0, ABSOLUTE), on_clock(2, clock, HOUR, 0)).userdata, 1);
  }
}

CASE("poll_oneoff reports every descriptor that is ready") {
  enum { COUNT = 300 };
  static __wasi_subscription_t subscriptions[COUNT];
  static __wasi_event_t events[COUNT];
  __wasi_size_t count;
  int fd = open_with("file", 0, READ, 0);
  subscriptions[0] = on_clock(0, __WASI_CLOCKID_MONOTONIC, HOUR, 0);
  subscriptions[1] = on_descriptor(1, __WASI_EVENTTYPE_FD_WRITE, 1);
  for (int i = 2; i < COUNT; i++) subscriptions[i] = on_descriptor(i, __WASI_EVENTTYPE_FD_READ, fd);
  OK(__wasi_poll_oneoff(subscriptions, events, COUNT, &count));
  EQUAL(count, COUNT - 1);
  EQUAL(events[0].type, __WASI_EVENTTYPE_FD_WRITE);
  EQUAL(events[COUNT - 2].userdata, COUNT - 1);
  EQUAL(events[COUNT - 2].fd_readwrite.nbytes, strlen("hello"));
}

CASE("poll_oneoff refuses what it could never wait for") {
  __wasi_subscription_t closed = on_descriptor(0, __WASI_EVENTTYPE_FD_READ, 99), unknown = on_clock(0, 9, 0, 0);
  __wasi_event_t event;
  __wasi_size_t count;
  FAILS(INVAL, __wasi_poll_oneoff(&closed, &event, 0, &count));
  FAILS(BADF, __wasi_poll_oneoff(&closed, &event, 1, &count));
  FAILS(INVAL, __wasi_poll_oneoff(&unknown, &event, 1, &count));
}

CASE("poll_oneoff's events may lie on top of its subscriptions") {
  __wasi_subscription_t subscriptions[4];
  __wasi_size_t count;
  for (int i = 0; i < 3; i++) subscriptions[i] = on_clock(i + 1, __WASI_CLOCKID_MONOTONIC, 0, 0);
  __wasi_event_t *events = (__wasi_event_t *)&subscriptions[1];
  OK(__wasi_poll_oneoff(subscriptions, events, 3, &count));
  EQUAL(count, 3);
  for (int i = 0; i < 3; i++) EQUAL(events[i].userdata, i + 1);
}

CASE("poll_oneoff finds no bytes past a file's end") {
  int fd = open_with("file", 0, READ, 0);
  EQUAL(lseek(fd, 100, SEEK_SET), 100);
  __wasi_subscription_t late = on_clock(2, __WASI_CLOCKID_MONOTONIC, HOUR, 0);
  EQUAL(only_event(on_descriptor(1, __WASI_EVENTTYPE_FD_READ, fd), late).fd_readwrite.nbytes, 0);
}

CASE("there are four clocks") {
  __wasi_timestamp_t resolution;
  for (int clock = 0; clock < 4; clock++) {
    OK(__wasi_clock_res_get(clock, &resolution));
    CHECK(resolution > 0 && resolution < 100 * MILLISECOND);
    // Processor time may be booked only at a tick of the system's timer.
    __wasi_timestamp_t first = now(clock), later = first;
    while (later == first) later = now(clock);
    CHECK(later > first);
  }
  FAILS(INVAL, __wasi_clock_res_get(4, &resolution));
  FAILS(INVAL, __wasi_clock_time_get(-1, 0, &resolution));
  CHECK(now(__WASI_CLOCKID_REALTIME) >= status_of("file", 0).mtim);
  OK(__wasi_sched_yield());
}

CASE("random_get fills the whole buffer and no more") {
  static uint64_t words[100001];
  OK(__wasi_random_get((uint8_t *)words, sizeof words - 8));
  CHECK(words[0] != 0 && words[99999] != 0 && words[0] != words[99999]);
  EQUAL(words[100000], 0);
}

SCENE("read without blocking") {
  char buffer[8];
  __wasi_subscription_t input = on_descriptor(1, __WASI_EVENTTYPE_FD_READ, 0);
  OK(__wasi_fd_fdstat_set_flags(0, __WASI_FDFLAGS_NONBLOCK));
  CHECK(read(0, buffer, sizeof buffer) < 0 && errno == EAGAIN);
  EQUAL(only_event(input, on_clock(2, __WASI_CLOCKID_MONOTONIC, MILLISECOND, 0)).userdata, 2);
  put(1, "waiting");
  __wasi_event_t event = only_event(input, on_clock(2, __WASI_CLOCKID_MONOTONIC, HOUR, 0));
  EQUAL(event.userdata, 1);
  EQUAL(event.fd_readwrite.nbytes, 3);
  EQUAL(read(0, buffer, sizeof buffer), 3);
  event = only_event(input, on_clock(2, __WASI_CLOCKID_MONOTONIC, HOUR, 0));
  EQUAL(event.fd_readwrite.flags, __WASI_EVENTRWFLAGS_FD_READWRITE_HANGUP);
}

SCENE("poll a console") {
  char buffer[8];
  __wasi_subscription_t input = on_descriptor(1, __WASI_EVENTTYPE_FD_READ, 0);
  __wasi_subscription_t late = on_clock(2, __WASI_CLOCKID_MONOTONIC, HOUR, 0);
  __wasi_subscription_t soon = on_clock(2, __WASI_CLOCKID_MONOTONIC, 100 * MILLISECOND, 0);
  put(1, "1");
  EQUAL(only_event(input, soon).userdata, 2);
  put(1, "2");
  for (const char *expected = "ab\n"; *expected; expected++) {
    EQUAL(only_event(input, late).userdata, 1);
    CHECK(read(0, buffer, 1) == 1 && buffer[0] == *expected);
  }
  EQUAL(only_event(input, soon).userdata, 2);
}

SCENE("poll an output that nobody reads") {
  __wasi_subscription_t late = on_clock(2, __WASI_CLOCKID_MONOTONIC, HOUR, 0);
  __wasi_event_t event = only_event(on_descriptor(1, __WASI_EVENTTYPE_FD_WRITE, 1), late);
  EQUAL(event.fd_readwrite.flags, __WASI_EVENTRWFLAGS_FD_READWRITE_HANGUP);
}

SCENE("print the arguments") {
  for (char **argument = arguments; *argument; argument++) printf("[%s]", *argument);
}

SCENE("print the environment") {
  extern char **environ;
  for (char **variable = environ; *variable; variable++) puts(*variable);
}

SCENE("find no secret in /environ") {
  char bytes[4096];
  ssize_t count = read(open_with("environ", 0, READ, 0), bytes, sizeof bytes);
  CHECK(count >= 13 && !strcmp(getenv("B"), "b"));
  for (ssize_t i = 0; i < count; i++) CHECK(memcmp(bytes + i, "secret", 6) != 0);
}
