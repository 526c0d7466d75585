#!/usr/bin/env bash
# Rebuilds the module of the built-in runners. The bytes depend on the versions of Go and zstd.
set -euo pipefail
cd "$(dirname "$0")/../../plugins/runners"
module=$(mktemp)
trap 'rm -f "$module"' EXIT
GOOS=wasip1 GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$module" ./module
zstd --quiet --single-thread "-${ZSTD_LEVEL:-19}" <"$module" >runners.wasm.zst
