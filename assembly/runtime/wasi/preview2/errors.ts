// wasi:io/error.

import { load8 } from "../../intrinsics";
import { textOf } from "../../support/text";
import { Span } from "./outcomes";
import { Rep, StreamFailure } from "./records";
import { resourceAt } from "./resources";
import { Guest, sessionOf } from "./session";

const SPACE: u32 = 0x20;

/** Gives the name that POSIX has for it. */
export function wasi2_describe_error(guest: Guest, rep: Rep, out: Span): void {
  // By `ErrorCode`, from 1.
  let name = textOf(
    "E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY ECANCELED ECHILD \
ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EDQUOT EEXIST EFAULT EFBIG EHOSTUNREACH EIDRM EILSEQ \
EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENETDOWN ENETRESET \
ENETUNREACH ENFILE ENOBUFS ENODEV ENOENT ENOEXEC ENOLCK ENOLINK ENOMEM ENOMSG ENOPROTOOPT ENOSPC ENOSYS ENOTCONN \
ENOTDIR ENOTEMPTY ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENXIO EOVERFLOW EOWNERDEAD EPERM EPIPE EPROTO \
EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ESTALE ETIMEDOUT ETXTBSY EXDEV ",
  );
  for (let code = -resourceAt<StreamFailure>(sessionOf(guest), rep).result; code > 1; name++) {
    if (load8(name) === SPACE) code--;
  }
  out.start = name;
  out.length = 0;
  while (load8(name + out.length) !== SPACE) out.length++;
}
