#!/bin/sh
# Builds primes in the current directory. For arm64: TARGET=aarch64-linux CC=aarch64-linux-gnu-gcc
set -e
here=$(dirname "$0")

${GYRE:-gyre} build --quiet "$here/primes.wat" --emit obj -o primes.o --prefix primes ${TARGET:+--target "$TARGET"}
${CC:-cc} -O2 -pthread -I. "$here/host.c" primes.o -o primes
