"""Compiles a factorial with libgyre, through ctypes: python3 jit.py LIBGYRE_SO N

The code bets that the product fits in 64 bits. Where it does not, the deoptimizer goes on with Python's integers.
"""

import ctypes
import sys
from ctypes import CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_uint64
from ctypes import c_void_p as Handle

# These follow gyre.h, as far as this program reads.
GYRE_OK, GYRE_T_I64 = 0, 2


class Frame(Structure):
    _fields_ = [
        ("function", Handle),
        ("point", c_uint64),
        ("local_count", c_size_t),
        ("stack_count", c_size_t),
        ("locals", POINTER(c_int64)),
    ]


class Exit(Structure):
    _fields_ = [
        ("code", Handle),
        ("cause", c_uint32),
        ("reason", c_uint32),
        ("frame_count", c_size_t),
        ("frames", POINTER(POINTER(Frame))),
    ]


Deoptimizer = CFUNCTYPE(c_int, Handle, POINTER(Exit), POINTER(c_int64))


class Options(Structure):
    _fields_ = [
        ("deoptimize", Deoptimizer),
        ("data", Handle),
        ("memory_bytes", c_size_t),
        ("stack_bytes", c_size_t),
        ("flags", c_uint64),
    ]


# Each function's result, and then its parameters.
SIGNATURES: dict[str, list[type | None]] = {
    "jit_new": [c_int, POINTER(Options), POINTER(Handle)],
    "jit_free": [None, Handle],
    "jit_declare": [Handle, Handle, c_char_p, c_char_p, c_char_p],
    "jit_compile": [Handle, Handle, Handle],
    "jit_pointer": [Handle, Handle, c_bool],
    "t_new": [Handle, Handle],
    "t_free": [None, Handle],
    "t_error": [c_char_p, Handle],
    "t_local": [c_uint32, Handle, c_int],
    "t_i64": [Handle, Handle, c_int64],
    "t_get": [Handle, Handle, c_uint32],
    "t_set": [Handle, c_uint32, Handle],
    "t_greater": [Handle, Handle, Handle],
    "t_subtract": [Handle, Handle, Handle],
    "t_multiply_checked": [Handle, Handle, Handle, c_uint32],
    "t_checkpoint": [Handle, c_uint32, Handle],
    "t_for": [Handle, Handle, Handle, Handle],
    "t_sequence": [Handle, Handle, Handle],
}


class Libgyre:
    """Has each of those functions, without the prefix."""

    def __init__(self, path: str) -> None:
        library = ctypes.CDLL(path)
        for name, signature in SIGNATURES.items():
            setattr(self, name, CFUNCTYPE(*signature)((f"gyre_{name}", library)))


N, PRODUCT = 0, 1  # the locals; the first is the parameter


def build_factorial(gyre: Libgyre, tree: int) -> int:
    gyre.t_local(tree, GYRE_T_I64)
    n, product, one = gyre.t_get(tree, N), gyre.t_get(tree, PRODUCT), gyre.t_i64(tree, 1)
    multiply = gyre.t_checkpoint(0, gyre.t_set(PRODUCT, gyre.t_multiply_checked(product, n, 0)))
    loop = gyre.t_for(gyre.t_greater(n, one), gyre.t_set(N, gyre.t_subtract(n, one)), multiply)
    return gyre.t_sequence(gyre.t_set(PRODUCT, one), gyre.t_sequence(loop, product))


def main(library_path: str, argument: str) -> None:
    gyre = Libgyre(library_path)
    large_products: list[int] = []

    def deoptimize(_data: int, failure: "ctypes._Pointer[Exit]", results: "ctypes._Pointer[c_int64]") -> int:
        frame = failure.contents.frames[0].contents
        n, product = frame.locals[N], frame.locals[PRODUCT]
        print(f"deoptimized with {n} factors to go")
        for factor in range(2, n + 1):
            product *= factor
        large_products.append(product)
        results[0] = 0  # which no factorial is
        return GYRE_OK

    # The options keep the callback alive, so they must outlast the JIT.
    options, jit = Options(Deoptimizer(deoptimize)), Handle()
    if gyre.jit_new(byref(options), byref(jit)) != GYRE_OK:
        sys.exit("cannot start the JIT")
    function = gyre.jit_declare(jit, b"factorial", b"l", b"l")
    tree = gyre.t_new(function)
    if not gyre.jit_compile(tree, build_factorial(gyre, tree)):
        sys.exit(gyre.t_error(tree).decode())
    gyre.t_free(tree)

    factorial = CFUNCTYPE(c_int64, c_int64)(gyre.jit_pointer(function, False))
    print(factorial(int(argument)) or large_products.pop())
    gyre.jit_free(jit)


if __name__ == "__main__":
    main(*sys.argv[1:])
