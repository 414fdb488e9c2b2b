// The runner behind `gyre wast`: an executable that holds many modules and obeys commands on its standard input. It
// answers each on its standard output before it reads the next, survives traps, and exits with 0 at the input's end.
//
// Every number is 32 bits, little-endian. A value is 20 bytes: its type's code in the binary format (0x7f for i32),
// then a 16-byte cell with its bits, padded with zeros. A reference is 64 bits, and null is 0.
//
//   command:  opcode, subject, name length, value count, the name in UTF-8, the values
//   answer:   status, detail, value count, the values
//
//   opcode          subject            name          values      answer when it succeeds
//   0 instantiate   a module's index   (empty)       (none)      detail: the new instance's number, counted from 0
//   1 register      an instance        to import by  (none)
//   2 invoke        an instance        an export's   arguments   the results
//   3 get           an instance        a global's    (none)      its value
//
//   status
//   0 done
//   1 trapped                    detail: the `Trap` (abi/trap.ts)
//   2 unknown import             detail: the import's index
//   3 incompatible import type   detail: the import's index
//   4 unknown export             there is none of that name and kind
//   5 bad command                no such opcode, module or instance, or arguments that do not fit the function's type
