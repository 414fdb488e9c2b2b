/* What is too rare or too long to be done in line: strings, printing, and errors. */

#include "eddy.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void fail(int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  fprintf(stderr, line ? "%s:%d: " : "%s: ", program.path, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  exit(1);
}

/* Writes a value as text, unless `to` is null, and gives the text's length. */
static int64_t spell(Value value, char *to) {
  char digits[24];
  const char *text = value == TRUE ? "true" : value == FALSE ? "false" : is_a(ARRAY, value) ? "<array>" : "<function>";
  if (is_integer(value)) sprintf(digits, "%" PRId64, untag(value)), text = digits;
  int64_t length = is_a(STRING, value) ? untag(object_of(value)->length) : (int64_t)strlen(text);
  if (to) memcpy(to, is_a(STRING, value) ? bytes_of(value) : text, length);
  return length;
}

static Value concatenate(Value left, Value right) {
  Value string = new_object_keeping(STRING, spell(left, NULL) + spell(right, NULL), &left, &right);
  spell(right, bytes_of(string) + spell(left, bytes_of(string)));
  return string;
}

static int64_t compare(Value left, Value right) {
  int64_t left_length = untag(object_of(left)->length), right_length = untag(object_of(right)->length);
  int order = memcmp(bytes_of(left), bytes_of(right), left_length < right_length ? left_length : right_length);
  return order ? order : left_length - right_length;
}

static Value print(Value value) {
  char text[24];
  if (is_a(STRING, value)) fwrite(bytes_of(value), 1, spell(value, NULL), stdout);
  else fwrite(text, 1, spell(value, text), stdout);
  putchar('\n');
  return value;
}

static Value fill(Value length, Value item) {
  Value array = new_object_keeping(ARRAY, untag(length), &length, &item);
  for (int64_t i = 0; i < untag(length); i++) object_of(array)->items[i] = item;
  return array;
}

Value operate(Instruction *instruction, Value left, Value right) {
  Opcode opcode = instruction->opcode;
  int line = instruction->line;
  bool are_strings = is_a(STRING, left) && is_a(STRING, right);
  instruction->is_general = true;
  switch (opcode) {
  case PRINT:
    return print(left);
  case FILL:
    if (!is_integer(left) || left < 0) fail(line, "an array's length must be an integer, and not negative");
    return fill(left, right);
  case EQUAL:
  case NOT_EQUAL:
    return (are_strings ? compare(left, right) == 0 : left == right) == (opcode == EQUAL) ? TRUE : FALSE;
  case LESS:
  case LESS_OR_EQUAL:
    if (!are_strings) fail(line, "only two integers or two strings have an order");
    return compare(left, right) < (opcode == LESS ? 0 : 1) ? TRUE : FALSE;
  default:
    if (opcode == ADD && (is_a(STRING, left) || is_a(STRING, right))) return concatenate(left, right);
    if (!is_integer(left | right)) fail(line, "arithmetic needs integers");
    fail(line, right == 0 ? "division by zero" : "integer overflow");
  }
}
