#!/usr/bin/env bash
# Runs the library's tests for Windows under Wine, and checks that commands print what they print on Linux.
# On Debian it needs the packages wine, wine64 and gcc-mingw-w64-x86-64-win32. Arguments go to the test runner.
set -euo pipefail
cd "$(dirname "$0")/.."

target=x86_64-pc-windows-gnu
rustup target add "$target"

WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
trap 'wineserver --kill || true; rm -rf "$WINEPREFIX"' EXIT
wineboot --init

# Wine 8 lacks this DLL, from which Rust's standard library takes random bytes.
x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -x c - -ladvapi32 << 'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C

cargo test --locked --lib --target "$target" -- "$@"

cargo build --locked --target "$target"
while read -r -a arguments; do
  cargo run --quiet -- "${arguments[@]}" > "$WINEPREFIX/expected" < /dev/null
  cargo run --quiet --target "$target" -- "${arguments[@]}" < /dev/null | diff "$WINEPREFIX/expected" -
done << 'COMMANDS'
policies
report love-hitch
report traces/xterm-144.csv --format markdown
tune love-hitch
diff love-hitch xterm-144
export love-hitch --to ticks
check --policy drop:8
recorder love
COMMANDS
echo 'Under Wine the tests pass, and the commands print the same bytes as here.'
