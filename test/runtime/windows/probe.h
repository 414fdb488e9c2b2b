// `probe(code, a, b, c)` calls `code(a, b, c)` with a known value in each register that a callee must keep, and afterwards
// leaves what it finds there in `kept_general` and `kept_vectors`.
#include <stdint.h>

#define MARK 0x1122334455660000
uint64_t kept_general[8], kept_vectors[10][2];
/* Or'ed into the flags right before the call. */
uint64_t probe_flags;
uint64_t probe(void *code, void *a, void *b, void *c);
extern char probe_return[];

__asm__(".text\n.globl probe\n.seh_proc probe\nprobe:\n"
        ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n push %\\r\n .seh_pushreg %\\r\n.endr\n"
        "sub $200, %rsp\n.seh_stackalloc 200\n"
        ".irp n, 6,7,8,9,10,11,12,13,14,15\n movups %xmm\\n, 16*\\n-64(%rsp)\n .seh_savexmm %xmm\\n, 16*\\n-64\n.endr\n"
        ".seh_endprologue\n"
        "movabs $0x1122334455660000, %rax\n"
        ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n mov %rax, %\\r\n inc %rax\n.endr\n"
        ".irp n, 6,7,8,9,10,11,12,13,14,15\n movq %rax, %xmm\\n\n inc %rax\n pinsrq $1, %rax, %xmm\\n\n inc %rax\n.endr\n"
        "mov %rcx, %rax\n mov %rdx, %rcx\n mov %r8, %rdx\n mov %r9, %r8\n"
        "pushfq\n mov probe_flags(%rip), %r9\n or %r9, (%rsp)\n popfq\n nop\n"
        "call *%rax\n"
        ".globl probe_return\nprobe_return:\n"
        "lea kept_general(%rip), %rcx\n"
        ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n mov %\\r, (%rcx)\n add $8, %rcx\n.endr\n"
        "lea kept_vectors(%rip), %rcx\n"
        ".irp n, 6,7,8,9,10,11,12,13,14,15\n movups %xmm\\n, 16*\\n-96(%rcx)\n movups 16*\\n-64(%rsp), %xmm\\n\n.endr\n"
        "add $200, %rsp\n"
        ".irp r, r15, r14, r13, r12, rdi, rsi, rbp, rbx\n pop %\\r\n.endr\n"
        "ret\n.seh_endproc");

/* The first is in the order of `probe`, and the second starts with xmm6. */
static inline int are_marked(const uint64_t general[8], const void *vectors) {
  for (int i = 0; i < 8; i++)
    if (general[i] != MARK + (uint64_t)i) return 0;
  for (int i = 0; i < 20; i++)
    if (((const uint64_t *)vectors)[i] != MARK + 8 + (uint64_t)i) return 0;
  return 1;
}
