"""With the argument `serve`, an echo server for many clients at once. With `cat`, prints files. Else a tour of WASI."""

import errno
import hashlib
import os
import selectors
import shutil
import socket
import sys
import time
from encodings import idna  # noqa: F401 (a component holds only the modules that were imported when it was built)
from pathlib import Path
from typing import Callable

from wit_world import exports


def report(what: str, act: Callable[[], object]) -> None:
    try:
        act()
        print(what, "works")
    except OSError as error:
        print(what, errno.errorcode[error.errno])


def files(data: bytes) -> None:
    root = Path("/data/a")
    (root / "b").mkdir(parents=True)
    copy = root / "b/copy"
    copy.write_bytes(data)
    with copy.open("r+b") as file:
        file.seek(-4, os.SEEK_END)
        file.write(b"overwritten")
    with copy.open("ab") as file:
        file.write(b" and appended")
    (root / "link").symlink_to("b/copy")
    print(os.readlink(root / "link"), hashlib.sha256((root / "link").read_bytes()).hexdigest())
    os.utime(copy, ns=(1, 1_234_567_890_000_000_042))
    print(copy.stat().st_size, copy.stat().st_mtime_ns, copy.samefile(root / "link"), copy.samefile(root))
    copy.rename(root / "möved")
    for i in range(300):
        (root / f"b/{i:040}").touch()
    print([(path, sorted(folders), len(names)) for path, folders, names in os.walk(root)])
    report("a broken link", (root / "link").read_bytes)
    report("a full directory", root.rmdir)
    report("a directory that is there", root.mkdir)
    report("an absolute link", lambda: (root / "out").symlink_to("/shelf"))
    (root / "out").symlink_to("../../shelf")
    report("the way out", (root / "out/book").read_bytes)
    print(Path("/shelf/book").read_text(), Path("shelf/book").exists())
    shutil.rmtree(root)
    print(os.listdir("/data"))


def tour() -> None:
    print(sys.argv[1:], os.environ["WHO"], sys.stdin.isatty(), len(set(os.urandom(100_000))))
    data = sys.stdin.buffer.read()
    files(data)
    start = time.monotonic()
    time.sleep(0.03)
    print("slept", time.monotonic() - start >= 0.03, "today", time.time() > 1.7e9)
    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        datagrams.sendto(b"to itself", datagrams.getsockname())
        print(datagrams.recv(99))
    print("to standard error", file=sys.stderr)
    print(data.decode(), end="")


def serve(client_count: int) -> None:
    selector = selectors.PollSelector()
    listener = socket.create_server(("127.0.0.1", 0), backlog=client_count)
    print(listener.getsockname()[1], file=sys.stderr, flush=True)
    selector.register(listener, selectors.EVENT_READ)
    total = finished = 0
    while finished < client_count:
        for key, _ in selector.select():
            client = key.fileobj
            if client is listener:
                selector.register(listener.accept()[0], selectors.EVENT_READ)
            elif data := client.recv(65536):
                client.sendall(data.upper())
                total += len(data)
            else:
                selector.unregister(client)
                client.close()
                finished += 1
    print(total, "bytes for", client_count, "clients")


class Run(exports.Run):
    def run(self) -> None:
        match sys.argv[1:]:
            case ["serve", count]:
                serve(int(count))
            case ["cat", *paths]:
                for path in paths:
                    report(path, lambda: print(Path(path).read_text()))
            case _:
                tour()
        sys.stdout.flush()
