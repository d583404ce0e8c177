#!/usr/bin/env bash
# Runs clippy for Windows on the program and its tests. It needs no linker and no Wine.
set -euo pipefail
cd "$(dirname "$0")/.."

target=x86_64-pc-windows-msvc
if ! rustup target add "$target"; then
  # A machine that cannot reach rustup's server may still reach conda-forge, which packages the same library.
  sysroot=$PWD/target/$target-sysroot
  micromamba create --yes --quiet --no-deps --channel conda-forge --prefix "$sysroot" \
    "rust-std-$target=$(rustc --version | cut -d ' ' -f 2)"
  export RUSTFLAGS="--sysroot $sysroot"
fi
cargo clippy --locked --target "$target" --lib --bins --tests -- -D warnings
