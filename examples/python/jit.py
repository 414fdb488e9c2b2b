"""Builds a tree, compiles it through the component's WIT, and calls the native code: python jit.py GYRE_WASM N"""

import ctypes
import mmap
import platform
import struct
import sys

from build import Gyre

# These numbers are those of docs/trees.md.
NONE, I32, I64 = 0, 1, 2
CONSTANT, GET, SET, BLOCK, WHILE, RETURN, SUBTRACT, MULTIPLY_CHECKED, GREATER = 1, 2, 3, 32, 36, 50, 65, 84, 116
FUNCTION_RECORD, BODY_RECORD = 1, 3
NO_OFFSET = 0x8000_0000
INTEGER_OVERFLOW = 8


def node(kind: int, type_: int, *children: bytes, a: int = 0) -> bytes:
    return struct.pack("<BBHII", kind, type_, len(children), a, 0) + b"".join(children)


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def record(kind: int, content: bytes) -> bytes:
    return words(kind, len(content)) + content


def factorial_unit() -> bytes:
    n, product, one = node(GET, I64, a=0), node(GET, I64, a=1), node(CONSTANT, I64, a=1)
    step = node(
        BLOCK,
        NONE,
        node(SET, NONE, node(MULTIPLY_CHECKED, I64, product, n), a=1),
        node(SET, NONE, node(SUBTRACT, I64, n, one), a=0),
    )
    loop = node(WHILE, NONE, node(GREATER, I32, n, one), step)
    tree = node(BLOCK, NONE, node(SET, NONE, one, a=1), loop, node(RETURN, NONE, product))
    name = words(9) + b"factorial\0\0\0"
    declaration = words(0) + name + words(I64, 1, I64)
    body = words(0, NO_OFFSET, NO_OFFSET, 2, I64, I64, len(tree) // 12) + tree
    return b"\0gyt" + words(1) + record(FUNCTION_RECORD, declaration) + record(BODY_RECORD, body)


libc = ctypes.CDLL(None, use_errno=True)
mappings: list[mmap.mmap] = []


def map_pages(content: bytes) -> int:
    mappings.append(mmap.mmap(-1, len(content), flags=mmap.MAP_PRIVATE))
    mappings[-1].write(content)
    return ctypes.addressof(ctypes.c_char.from_buffer(mappings[-1]))


def map_code(code: bytes) -> int:
    """The pages stop being writable as they become executable."""
    address = map_pages(code)
    if libc.mprotect(ctypes.c_void_p(address), ctypes.c_size_t(len(code)), mmap.PROT_READ | mmap.PROT_EXEC) != 0:
        raise OSError(ctypes.get_errno(), "cannot make the code executable")
    return address


def main(component_path: str, argument: str) -> None:
    gyre = Gyre(component_path)
    options = gyre.call("[constructor]options")
    gyre.call("[method]options.set-target", options, platform.machine())
    state = map_pages(bytes(1 << 20))
    session = gyre.call("[constructor]session", options, state, 0, interface="jit")

    pointer = ctypes.c_void_p
    start = ctypes.CFUNCTYPE(pointer, pointer, ctypes.c_size_t)
    entry = start(map_code(gyre.call("[method]session.runtime", session, interface="jit")))(None, 256 << 10)
    if not entry:
        sys.exit("this processor is too old for Gyre's code")
    enter = ctypes.CFUNCTYPE(ctypes.c_int, *[pointer] * 6)(entry)

    code = map_code(gyre.call("[method]session.add", session, factorial_unit(), interface="jit").bytes)
    invoker = map_code(gyre.call("[method]session.invoker", session, 0, False, interface="jit"))
    # The context and the argument go in; the result comes back in the first cell.
    cells = (ctypes.c_int64 * 2)(0, int(argument))
    status = enter(code, cells, None, None, state, invoker)
    if status != 0:
        sys.exit("integer overflow" if status == INTEGER_OVERFLOW else f"trap {status}")
    print(cells[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
