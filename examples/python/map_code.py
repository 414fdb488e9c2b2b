"""Compiles a module to raw code, maps that itself, and calls a function from i32s to an i32:
python map_code.py GYRE_WASM IN EXPORT [ARG...]"""

import ctypes
import mmap
import platform
import struct
import sys
from ctypes import byref, c_char_p, c_int, c_int32, c_size_t, c_void_p
from pathlib import Path
from typing import Callable

from build import Gyre


def relocated(word: int, kind: str, field: int, target: int) -> int:
    if kind == "distance":
        return (target - field) & 0xFFFFFFFF
    if kind == "page-offset":
        return word & 0xFFC003FF | (target & 0xFFF) << 10
    pages = (target >> 12) - (field >> 12)
    return word & 0x9F00001F | (pages & 3) << 29 | (pages >> 2 & 0x7FFFF) << 5


class MappedCode:
    """Puts the constants right behind the code's last page. At the layout's own offsets, nothing needs relocating."""

    def __init__(self, gyre: Gyre, compilation: object) -> None:
        def ask(method: str, *arguments: object) -> object:
            return gyre.call(f"[method]compilation.{method}", compilation, *arguments)

        layout = vars(ask("raw-layout"))
        self.code_offset, self.constants_offset = layout["code-offset"], layout["constants-offset"]
        self.constants_start = -(-layout["code-size"] // mmap.PAGESIZE) * mmap.PAGESIZE
        self.pages = mmap.mmap(-1, self.constants_start + layout["constants-size"], flags=mmap.MAP_PRIVATE)
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(self.pages))
        self.pages[: layout["code-size"]] = ask("read", layout["code-size"])
        self.pages[self.constants_start :] = ask("read", layout["constants-size"])
        for relocation in ask("raw-relocations"):
            field, target = self.place(relocation.offset), self.place(relocation.target) + relocation.addend
            [word] = struct.unpack_from("<I", self.pages, field)
            struct.pack_into("<I", self.pages, field, relocated(word, relocation.kind, field, target))
        self.protect(0, self.constants_start, mmap.PROT_READ | mmap.PROT_EXEC)
        self.protect(self.constants_start, layout["constants-size"], mmap.PROT_READ)
        self.addresses = {symbol.name: self.start + self.place(symbol.offset) for symbol in ask("raw-exports")}

    def place(self, offset: int) -> int:
        if offset < self.constants_offset:
            return offset - self.code_offset
        return offset - self.constants_offset + self.constants_start

    def protect(self, offset: int, size: int, protection: int) -> None:
        if ctypes.CDLL(None).mprotect(c_void_p(self.start + offset), c_size_t(size), protection) != 0:
            raise OSError("mprotect failed")

    def function(self, name: str, result: type = c_int) -> Callable[..., object]:
        return ctypes.CFUNCTYPE(result)(self.addresses[f"guest_{name}"])


def load(gyre: Gyre, module: bytes) -> MappedCode:
    options = gyre.call("[constructor]options")
    gyre.call("[method]options.set-target", options, f"{platform.machine()}-linux")
    gyre.call("[method]options.set-emit", options, "raw")
    compilation = gyre.call("[constructor]compilation", options)
    gyre.call("[method]compilation.feed", compilation, module)
    gyre.call("[method]compilation.analyze", compilation)
    gyre.call("[method]compilation.link", compilation)
    return MappedCode(gyre, compilation)


def main(component_path: str, source: str, export: str, *arguments: str) -> None:
    code = load(Gyre(component_path), Path(source).read_bytes())
    store, instance, result = c_void_p(), c_void_p(), c_int32()
    if code.function("store_create")(byref(store)) != 0:
        sys.exit("cannot create a store")
    status = code.function("instance_create")(store, None, None, byref(instance))
    if status or code.function(f"call_{export}")(instance, *map(int, arguments), byref(result)):
        sys.exit(code.function("store_message", c_char_p)(store).decode())
    print(result.value)


if __name__ == "__main__":
    main(*sys.argv[1:])
