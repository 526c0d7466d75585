#!/usr/bin/env bash
# Measures how many small fixes of the named bug sets one edit reproduces, and refits the odds of edits to them.
# Name only sets that may be learnt from.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -C "$root" -o "$work/fitslips" ./app/internal/lab/train/fitslips
"$work/fitslips" -weights "$root/app/internal/repair/slips/weights.json" "$@"
