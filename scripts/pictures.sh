#!/usr/bin/env bash
# Makes the README's pictures again.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/screenshot.sh docs/img/dashboard.png 120x36 '3.1 h 1.45'
scripts/screenshot.sh docs/img/compare.png 120x36 '0.5 4 7.6'
