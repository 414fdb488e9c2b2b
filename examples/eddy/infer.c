/* Finds the registers that must hold integers, so that their tags need no test. To libgyre they are only words.

   An instruction that is not general has seen nothing but integers in the interpreter, and code guards against all else.
   So what follows from that is true of a frame of either tier, also of one that is about to enter a loop. */

#include "eddy.h"

static Registers set_of(int operand) { return operand >= 0 && operand < 64 ? (Registers)1 << operand : 0; }

bool is_known(Registers integers, int operand) {
  return operand < 0 ? is_integer(CONSTANTS[operand]) : (integers & set_of(operand)) != 0;
}

static Registers after(const Instruction *at, Registers integers) {
  Registers usual = at->is_general ? 0 : set_of(at->b) | set_of(at->c), result = set_of(at->a);
  switch ((Opcode)at->opcode) {
  case ADD ... REMAINDER: return at->is_general ? integers & ~result : integers | usual | result;
  case LESS ... NOT_EQUAL: return (integers | usual) & ~(at->index ? 0 : result);
  case MOVE: return is_known(integers, at->b) ? integers | result : integers & ~result;
  case LENGTH: return integers | result;
  case SET_GLOBAL:
  case SET_ITEM:
  case RETURN ... REPEAT: return integers;
  default: return integers & ~result;
  }
}

static bool narrow(Registers *set, Registers to) {
  bool changes = (*set & ~to) != 0;
  *set &= to;
  return changes;
}

/* It starts from the best case, and takes back what some path contradicts. */
void infer_integers(Function *function) {
  Instruction *first = function->instructions, *last = first + function->instruction_count - 1;
  for (Instruction *at = first; at <= last; at++) at->integers = at == first ? 0 : ~(Registers)0;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (Instruction *at = first; at < last; at++) {
      Opcode opcode = at->opcode;
      bool is_comparison = opcode >= LESS && opcode <= NOT_EQUAL;
      bool jumps = is_comparison ? at->index != 0 : opcode >= JUMP && opcode != LOOP;
      bool goes_on = opcode != RETURN && opcode != JUMP && opcode != REPEAT;
      if (jumps) has_changed |= narrow(&first[at->index].integers, after(at, at->integers));
      if (goes_on) has_changed |= narrow(&at[1].integers, after(at, at->integers));
    }
  }
}
