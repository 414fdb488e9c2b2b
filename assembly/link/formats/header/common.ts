// The types that the headers of all libraries share. abi/embedding.ts has the runtime's side.

import { statusNames } from "../../../model/abi/trap";

export const COMMON_DECLARATIONS: string = `#ifndef GYRE_TYPES
#define GYRE_TYPES

typedef enum gyre_status {
  GYRE_${statusNames().join(",\n  GYRE_")}
} gyre_status;

enum { GYRE_FUNCTION, GYRE_TABLE, GYRE_MEMORY, GYRE_GLOBAL, GYRE_TAG };
enum { GYRE_I32 = 0x7f, GYRE_I64 = 0x7e, GYRE_F32 = 0x7d, GYRE_F64 = 0x7c, GYRE_V128 = 0x7b };
enum { GYRE_FUNCREF = 0x70, GYRE_EXTERNREF = 0x6f, GYRE_ANYREF = 0x6e, GYRE_EXNREF = 0x69 };
#define GYRE_NO_MAXIMUM UINT64_MAX

/* Owns instances and all that they use. One thread at a time may use it. */
typedef struct gyre_store gyre_store;
/* A function, table, memory, global or tag of a store. */
typedef struct gyre_extern gyre_extern;
typedef struct gyre_function *gyre_funcref;

typedef struct gyre_v128 {
  uint8_t bytes[16];
} gyre_v128;

typedef union gyre_value {
  int32_t i32;
  int64_t i64;
  float f32;
  double f64;
  gyre_v128 v128;
  gyre_funcref funcref;
  void *ref;
} gyre_value;

typedef struct gyre_type {
  uint32_t kind;
  uint32_t value_type; /* of a global, or of a table's elements */
  uint32_t is_mutable;
  uint32_t is_64_bit;
  uint64_t minimum; /* in pages or elements */
  uint64_t maximum;
  const uint8_t *parameters; /* of a function or a tag */
  size_t parameter_count;
  const uint8_t *results;
  size_t result_count;
  uint64_t is_narrow; /* some reference above is non-null or of a subtype, which its code does not say */
} gyre_type;

typedef struct gyre_description {
  const char *module_name; /* null for an export */
  size_t module_name_length;
  const char *name;
  size_t name_length;
  gyre_type type;
} gyre_description;

typedef struct gyre_frame {
  size_t function_index;
  const char *name; /* null if the module gives none */
} gyre_frame;

/* The results replace the arguments. Any status but GYRE_OK ends the guest's call. */
typedef gyre_status (*gyre_untyped_callback)(void *user, void *instance, gyre_value *values);

/* Set one of callback, untyped and item, and leave the others null. */
typedef struct gyre_import {
  void (*callback)(void);
  gyre_untyped_callback untyped;
  void *user;
  gyre_extern *item;
} gyre_import;

typedef struct gyre_directory {
  const char *host_path;
  const char *guest_path; /* null for the same */
  uint32_t is_read_only;
} gyre_directory;

typedef struct gyre_wasi {
  const char *const *arguments; /* null, or ended by null */
  const char *const *environment; /* likewise, of NAME=VALUE */
  const gyre_directory *directories;
  size_t directory_count;
  const int *streams; /* three descriptors, with -1 for none; null for 0, 1 and 2 */
} gyre_wasi;

#endif
`;
