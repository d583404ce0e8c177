#!/usr/bin/env bash
# Photographs the real dashboard in xterm, under Xvfb.
#
#   scripts/screenshot.sh OUT.png COLSxROWS 'STEPS' [TICKSCOPE ARGUMENTS...]
#
# STEPS are words: a number with a point waits that many seconds, anything else is a key for xdotool.
# Needs xvfb, xterm, xdotool, imagemagick and fonts-dejavu-core. Set LIGHT=1 for a light background, and
# TICKSCOPE to a binary that is already built.
set -euo pipefail

if [ -z "${IN_XVFB:-}" ]; then
  [ -n "${TICKSCOPE:-}" ] || cargo build --quiet --release
  IN_XVFB=1 exec xvfb-run --auto-servernum --server-args='-screen 0 2400x1400x24' "$0" "$@"
fi

out=$1 size=$2 steps=$3
shift 3
colours=(-bg '#14161b' -fg '#d8dce4')
[ -z "${LIGHT:-}" ] || colours=(-bg white -fg black)
LANG=C.UTF-8 xterm -geometry "$size+0+0" -fa 'DejaVu Sans Mono' -fs 11 -b 8 -bw 0 "${colours[@]}" -tn xterm-256color \
  -xrm 'XTerm*faintIsRelative: true' -e "${TICKSCOPE:-target/release/tickscope}" "$@" &
xterm=$!
trap 'kill $xterm' EXIT

window=$(xdotool search --sync --onlyvisible --class xterm)
xdotool mousemove 20 20
for step in $steps; do
  case $step in
    *[0-9].[0-9]*) sleep "$step" ;;
    *) xdotool key "$step" ;;
  esac
done
# If the program has quit, import would wait for a click.
timeout 5 import -window "$window" -strip "PNG8:$out"
