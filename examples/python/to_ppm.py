"""Converts an image to PPM with the decoder of examples/c, as a shared library: python to_ppm.py LIBRARY IN OUT"""

import ctypes
import struct
import sys
from ctypes import byref, c_char_p, c_int, c_int32, c_size_t, c_uint64, c_void_p
from pathlib import Path


class Wasi(ctypes.Structure):
    _fields_ = [
        ("arguments", c_void_p),
        ("environment", c_void_p),
        ("directories", c_void_p),
        ("directory_count", c_size_t),
        ("streams", ctypes.POINTER(c_int)),
    ]


class DecoderError(Exception):
    """The decoder refused the image, or trapped."""


class Decoder:
    def __init__(self, path: str) -> None:
        self.library = library = ctypes.CDLL(path)
        library.image_store_message.restype = c_char_p
        library.image_get_memory.restype = library.image_memory_data.restype = c_void_p
        library.image_memory_size.restype = c_uint64
        self.store, self.instance = c_void_p(), c_void_p()
        if library.image_store_create(byref(self.store)) != 0:
            raise DecoderError("cannot create a store")
        library.image_store_limit_memory(self.store, c_uint64(64 << 20))
        wasi = Wasi(streams=(c_int * 3)(-1, -1, -1))
        self.check(library.image_instance_create(self.store, None, byref(wasi), byref(self.instance)))
        self.check(library.image_call__initialize(self.instance))
        self.memory = c_void_p(library.image_get_memory(self.instance))

    def close(self) -> None:
        self.library.image_store_destroy(self.store)

    def check(self, status: int) -> None:
        if status != 0:
            raise DecoderError(self.library.image_store_message(self.store).decode())

    def call(self, name: str, *arguments: int) -> int:
        result = c_int32()
        self.check(self.library[f"image_call_{name}"](self.instance, *arguments, byref(result)))
        return result.value & 0xFFFFFFFF

    def address(self, pointer: int, count: int) -> int:
        """The guest's pointers are offsets in its memory, and not to be trusted."""
        if pointer == 0 or pointer + count > self.library.image_memory_size(self.memory):
            raise DecoderError("the decoder gave a bad pointer")
        return self.library.image_memory_data(self.memory) + pointer

    def read(self, pointer: int, count: int) -> bytes:
        return ctypes.string_at(self.address(pointer, count), count)

    def to_ppm(self, image: bytes) -> bytes:
        file, dimensions = self.call("malloc", len(image)), self.call("malloc", 8)
        ctypes.memmove(self.address(file, len(image)), image, len(image))
        pixels = self.call("decode", file, len(image), dimensions)
        if pixels == 0:
            raise DecoderError(self.read(self.call("failure_reason"), 200).split(b"\0")[0].decode(errors="replace"))
        width, height = struct.unpack("<II", self.read(dimensions, 8))
        return f"P6 {width} {height} 255\n".encode() + self.read(pixels, 3 * width * height)


def main(library: str, source: str, output: str) -> None:
    decoder = Decoder(library)
    try:
        Path(output).write_bytes(decoder.to_ppm(Path(source).read_bytes()))
    except DecoderError as error:
        sys.exit(str(error))
    finally:
        decoder.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
