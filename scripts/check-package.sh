#!/usr/bin/env bash
# Installs the output of `cargo package`, and uses the binary away from the checkout. Needs tmux and luajit.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --locked --allow-dirty --no-verify --target-dir "$scratch/package"
tar -xzf "$scratch"/package/package/tickscope-*.crate -C "$scratch"
# The dev profile and the shared target folder reuse what the tests have built.
cargo install --locked --profile dev --path "$scratch"/tickscope-* --root "$scratch" --target-dir "${CARGO_TARGET_DIR:-target}"

traces=$(find traces -type f ! -name README.md -printf '%f\n')
rm -r "$scratch"/tickscope-*
cd "$scratch"
for trace in $traces; do
  bin/tickscope report "${trace%.*}" > /dev/null
done
bin/tickscope recorder love > tickscope.lua
luajit -b tickscope.lua /dev/null
timeout 60 tmux -S socket -f /dev/null \
  new-session -d 'bin/tickscope --record run.csv --duration 1s; tmux wait-for -S ended' \; wait-for ended
bin/tickscope report run.csv --fail-if 'frames.count<10' --fail-if 'ack.count<10' > /dev/null
echo 'The packaged binary runs the dashboard, the bundled traces and the recorder.'
