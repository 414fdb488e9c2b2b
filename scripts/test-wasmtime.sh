#!/bin/sh
# Runs the WASI command under wasmtime's own command line, which cargo builds outside the checkout the first time.
set -eu
root="${XDG_CACHE_HOME:-$HOME/.cache}/gyre/wasmtime"
# An unoptimized build with few features takes minutes less, and is quick enough for one module.
cargo install wasmtime-cli@48.0.8 --locked --debug --root "$root" \
  --no-default-features --features run,cranelift,component-model,parallel-compilation
PATH="$root/bin:$PATH" npm run test:hosts -- -t "wasmtime run"
