#!/bin/sh
# Builds to-ppm in the current directory. For arm64: TARGET=aarch64-linux CC=aarch64-linux-gnu-gcc
set -e
here=$(dirname "$0")

clang-19 --target=wasm32-wasi -mexec-model=reactor -O2 -I/usr/include/stb -Wl,--export=malloc,--export=free \
  "$here/decoder.c" -o decoder.wasm
${GYRE:-gyre} build --quiet decoder.wasm --emit obj -o image.o --prefix image --interruptible ${TARGET:+--target "$TARGET"}
${CC:-cc} -O2 -I. "$here/to-ppm.c" image.o -o to-ppm
