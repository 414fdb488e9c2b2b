// Calls the code in code.bin by Microsoft's convention. Built with optimization, it keeps values in the registers
// that the convention has a callee preserve.

#include <stdio.h>

typedef long Vector __attribute__((vector_size(16)));

__asm__(".text\ncompiled: .incbin \"code.bin\"");
__attribute__((ms_abi)) double compiled(void *internal, double a, void *callback, long b, long c, double d);

// Spoils what Gyre's own functions may.
__asm__(".text\ninternal: xor %esi, %esi; xor %edi, %edi; vzeroall; ret");
void internal(void);

// Writes over its shadow space, as a callee may.
__asm__(".text\ncallback: movq $-1, 8(%rsp); movq $-1, 16(%rsp); movq $-1, 24(%rsp); movq $-1, 32(%rsp); jmp report");
void callback(void);

__attribute__((ms_abi)) double report(double first, long second, double third, long fourth, long fifth) {
  printf("%g %ld %g %ld %ld\n", first, second, third, fourth, fifth);
  return first + third;
}

int main(void) {
  register long rsi __asm__("rsi") = 11;
  register long rdi __asm__("rdi") = 12;
  register Vector first __asm__("xmm6") = {13, 14};
  register Vector last __asm__("xmm14") = {15, 16};
  __asm__ volatile("" : "+r"(rsi), "+r"(rdi), "+x"(first), "+x"(last));
  double result = compiled(internal, 1.5, callback, 2, 3, 4.25);
  __asm__ volatile("" : "+r"(rsi), "+r"(rdi), "+x"(first), "+x"(last));
  long kept[] = {rsi, rdi, first[0], first[1], last[0], last[1]};
  printf("%g", result);
  for (int i = 0; i < 6; i++) printf(" %ld", kept[i]);
}
