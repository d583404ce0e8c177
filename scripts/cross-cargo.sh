#!/usr/bin/env bash
# Runs cargo with a toolchain that has the standard library for Windows, and its source for -Zbuild-std.
#
#   scripts/cross-cargo.sh clippy --target x86_64-pc-windows-msvc
#
# Both come from rustup. Where it has no such downloads, they come from conda-forge through micromamba, and go into a
# copy of the toolchain under target/cross.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(rustc --version | cut -d ' ' -f 2)
export CARGO_TARGET_DIR=${CROSS_DIR:-$PWD/target/cross}
toolchain=$CARGO_TARGET_DIR/rust-$version

add_with_rustup() {
  rustup --quiet target add x86_64-pc-windows-msvc && rustup --quiet component add rust-src
}

copy_toolchain_and_add_with_conda() {
  local sysroot partial=$toolchain.partial
  sysroot=$(rustc --print sysroot)
  rm -rf "$partial"
  mkdir -p "$partial"
  micromamba create --yes --quiet --no-deps --channel conda-forge --prefix "$partial/conda" \
    "rust-src=$version" "rust-std-x86_64-pc-windows-msvc=$version"
  cp -R "$sysroot/bin" "$sysroot/lib" "$partial"
  mv "$partial"/conda/lib/rustlib/{src,x86_64-pc-windows-msvc} "$partial/lib/rustlib"
  mv "$partial" "$toolchain"
}

if [ ! -d "$toolchain" ] && ! add_with_rustup 2> /dev/null; then
  copy_toolchain_and_add_with_conda
fi
if [ -d "$toolchain" ]; then
  export PATH=$toolchain/bin:$PATH LD_LIBRARY_PATH=$toolchain/lib
fi
exec cargo "$@"
