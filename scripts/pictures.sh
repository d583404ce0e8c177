#!/usr/bin/env bash
# Makes the manual's pictures again.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/screenshot.sh docs/img/dashboard.png 120x36 '3.1 h 1.25'
scripts/screenshot.sh docs/img/compare.png 120x36 '0.5 4 7.6'
scripts/screenshot.sh docs/img/timeline.png 120x36 '1.5' replay love-tutorial --policy drop:8@50
scripts/screenshot.sh docs/img/mistake.png 120x36 '1.0 Home Return Right ctrl+l 1.0' replay love-tutorial
