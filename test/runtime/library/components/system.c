#include <unistd.h>

#include "alpha.h"
#include "system.h"

#include "../harness.h"

static system_instance *create(gyre_wasi wasi) {
  system_instance *instance;
  OK(system_instance_create(store, NULL, &wasi, &instance));
  return instance;
}

#ifndef _WIN32
CASE("an instance has the variables, directories and streams that it was granted") {
  int ends[2];
  EQUAL(pipe(ends), 0);
  system_instance *guest = create((gyre_wasi){
      .environment = (const char *[]){"WHO=me", NULL},
      .directories = &(gyre_directory){"/tmp", ".", 1},
      .directory_count = 1,
      .streams = (int[]){-1, ends[1], -1},
  });
  system_list_tuple2_string_string_t variables;
  OK(system_variables(guest, &variables));
  CHECK(variables.len == 1 && strcmp((char *)variables.ptr[0].f1.ptr, "me") == 0);
  system_option_string_t directory;
  OK(system_directory(guest, &directory));
  CHECK(directory.is_some);
  OK(system_directory(create((gyre_wasi){0}), &directory));
  CHECK(!directory.is_some);

  system_wasi_io_streams_own_output_stream_t stream;
  system_wasi_io_streams_result_void_stream_error_t outcome;
  system_list_u8_t bytes = {(uint8_t *)"hi", 2};
  char received[8];
  OK(system_stdout(guest, &stream));
  OK(system_write(guest, system_wasi_io_streams_borrow_output_stream(stream), &bytes, &outcome));
  CHECK(!outcome.is_err && read(ends[0], received, sizeof received) == 2);
  close(ends[0]);
  OK(system_write(guest, system_wasi_io_streams_borrow_output_stream(stream), &bytes, &outcome));
  CHECK(outcome.is_err);
  FAILS(system_wasi_io_error_error_drop_own(guest, (system_wasi_io_error_own_error_t){stream.handle}), GYRE_BAD_ARGUMENT,
        "argument 1 is refused: a handle of another resource type");
  OK(system_wasi_io_streams_output_stream_drop_own(guest, stream));
  EQUAL(system_exit(guest, &(system_result_void_void_t){true}), GYRE_EXITED);
  EQUAL(system_store_exit_code(store), 1);
}
#endif

CASE("WASI needs its grants, and a callback that may be left out traps when it is called") {
  system_instance *guest;
  FAILS(system_instance_create(store, NULL, NULL, &guest), GYRE_MISSING_IMPORT, "the component imports WASI; supply its grants");
  FAILS(system_optional(create((gyre_wasi){0})), GYRE_UNKNOWN_IMPORT, "the callback \"optional\" is missing");
}

static bool binds_loopback(system_instance *guest) {
  system_wasi_sockets_network_own_network_t network;
  system_wasi_sockets_tcp_result_own_tcp_socket_error_code_t socket;
  system_wasi_sockets_network_result_void_error_code_t outcome;
  system_wasi_sockets_network_ip_socket_address_t address = {0, {.ipv4 = {0, {127, 0, 0, 1}}}};
  OK(system_network(guest, &network));
  OK(system_socket(guest, SYSTEM_WASI_SOCKETS_NETWORK_IP_ADDRESS_FAMILY_IPV4, &socket));
  if (socket.is_err) return false;
  OK(system_bind(guest, system_wasi_sockets_tcp_borrow_tcp_socket(socket.val.ok),
                 system_wasi_sockets_network_borrow_network(network), &address, &outcome));
  CHECK(!outcome.is_err || outcome.val.err == SYSTEM_WASI_SOCKETS_NETWORK_ERROR_CODE_ACCESS_DENIED);
  return !outcome.is_err;
}

static system_instance *with_network(const char *network) {
  return create((gyre_wasi){.networks = (const char *[]){"[::1]:80", network, NULL}});
}

CASE("each instance has its own network, and its sockets close with its store") {
#ifndef _WIN32
  int descriptors = count_entries("/proc/self/fd");
#endif
  system_instance *closed = create((gyre_wasi){0});
  CHECK(binds_loopback(with_network("127.0.0.1")));
  CHECK(binds_loopback(with_network("127.0.0.2/30")));
  CHECK(binds_loopback(with_network("0.0.0.0/0")));
  CHECK(!binds_loopback(closed));
  const char *others[] = {"127.0.0.2/31", "127.0.0.1:1", "127.0.0.0/8:65535", "::/0", "::1", "[::1]", "::1/128:1", "[::1]/64"};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) CHECK(!binds_loopback(with_network(others[i])));
  OK(system_store_destroy(store));
  store = NULL;
#ifndef _WIN32
  EQUAL(count_entries("/proc/self/fd"), descriptors);
#endif
}

CASE("a network that is no address is refused") {
  const char *texts[] = {"", ":", "localhost", "[127.0.0.1]", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:", "127.0.0.1:080",
                         "127.0.0.1/33", "127.0.0.1/", "127.0.0.1/8/8", "::1/129", "[::1", "[]"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    system_instance *guest;
    EQUAL(system_instance_create(store, NULL, &(gyre_wasi){.networks = (const char *[]){texts[i], NULL}}, &guest), GYRE_BAD_ARGUMENT);
    CHECK(strstr(system_store_message(store), "ADDRESS[/BITS][:PORT]"));
  }
}
