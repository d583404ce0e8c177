#!/usr/bin/env bash
# Builds the release binaries for Linux, Windows and macOS into target/dist, from x86-64 Linux.
# It needs MinGW (Debian: gcc-mingw-w64-x86-64-win32), and `pip install cargo-zigbuild ziglang` for macOS.
set -euo pipefail
cd "$(dirname "$0")/.."

built=${CARGO_TARGET_DIR:-target}
dist=$built/dist
version=$(cargo pkgid | sed 's/.*[#@]//')
export CARGO_PROFILE_RELEASE_STRIP=symbols

# release NAME TARGET SUBCOMMAND [SUFFIX]
release() {
  local name=$1 target=$2 subcommand=$3 suffix=${4:-}
  rustup target add "$target"
  cargo "$subcommand" --locked --release --target "$target"
  cp "$built/$target/release/tickscope$suffix" "$dist/tickscope-$version-$name$suffix"
}

rm -rf "$dist"
mkdir -p "$dist"
# Static, so that it can be copied to any server.
RUSTFLAGS=-Ctarget-feature=+crt-static release linux-x86_64 x86_64-unknown-linux-gnu build
release windows-x86_64 x86_64-pc-windows-gnu build .exe
release macos-arm64 aarch64-apple-darwin zigbuild
release macos-x86_64 x86_64-apple-darwin zigbuild

cp LICENSE-APACHE LICENSE-MIT "$dist"
cd "$dist"
sha256sum tickscope-* | tee SHA256SUMS
