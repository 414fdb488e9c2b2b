// WASI's error numbers. Inside the runtime a result stays as the kernel gives it, a count or a negated Linux errno,
// until a call hands it to the guest.

export const enum Errno {
  Success = 0,
  BadDescriptor = 8,
  Invalid = 28,
  InputOutput = 29,
  TooManyFiles = 33,
  NameTooLong = 37,
  NoMemory = 48,
  NotDirectory = 54,
  NotSocket = 57,
  NotSupported = 58,
  NotPermitted = 63,
  ReadOnly = 69,
}

// biome-ignore format: each row is named by its comment
/** Linux's number for each of WASI's errors, in WASI's order. */
const LINUX_NUMBERS: StaticArray<u8> = [
  0, 7, 13, 98, 99, 97, 11, 114, // success 2big acces addrinuse addrnotavail afnosupport again already
  9, 74, 16, 125, 10, 103, 111, 104, // badf badmsg busy canceled child connaborted connrefused connreset
  35, 89, 33, 122, 17, 14, 27, 113, // deadlk destaddrreq dom dquot exist fault fbig hostunreach
  43, 84, 115, 4, 22, 5, 106, 21, // idrm ilseq inprogress intr inval io isconn isdir
  40, 24, 31, 90, 72, 36, 100, 102, // loop mfile mlink msgsize multihop nametoolong netdown netreset
  101, 23, 105, 19, 2, 8, 37, 67, // netunreach nfile nobufs nodev noent noexec nolck nolink
  12, 42, 92, 28, 38, 107, 20, 39, // nomem nomsg noprotoopt nospc nosys notconn notdir notempty
  131, 88, 95, 25, 6, 75, 130, 1, // notrecoverable notsock notsup notty nxio overflow ownerdead perm
  32, 71, 93, 91, 34, 30, 29, 3, // pipe proto protonosupport prototype range rofs spipe srch
  116, 110, 26, 18, // stale timedout txtbsy xdev
];

/** What to tell the guest about a system call's result. */
export function errnoOf(result: i64): Errno {
  if (result >= 0) return Errno.Success;
  for (let errno = 1; errno < LINUX_NUMBERS.length; errno++) {
    if ((LINUX_NUMBERS[errno] as i64) === -result) return errno;
  }
  return Errno.InputOutput;
}
