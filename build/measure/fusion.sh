#!/usr/bin/env bash
# Refits the weights of a diagnosis to the named records, which `bugmap eval --tests --record` writes.
# Name only records of projects and sets that may be learnt from.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -C "$root" -o "$work/fitfusion" ./app/internal/lab/train/fitfusion
"$work/fitfusion" "$@" >"$work/weights.json"
cp "$work/weights.json" "$root/app/internal/score/weights/failure.json"
