#!/usr/bin/env bash
# Compares the speed of the working tree with that of a commit, by benchstat. The two take turns, so that a noisy
# machine slows both alike.
#
#   build/measure/compare.sh [COMMIT [BENCHMARKS [TURNS]]]
set -euo pipefail
cd "$(dirname "$0")/../.."
commit=${1:-HEAD}
benchmarks=${2:-'^Benchmark(Ceiling|Scan|Decode|Rescan|Run)$|^BenchmarkStart$/python'}
turns=${3:-6} # the fewest for which benchstat gives an interval
packages=(model/cpu/internal/kernel model plugins app/internal/scan app/internal/testrun/sandbox)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/tree" "$work/results"
git archive "$commit" | tar -x -C "$work/tree"
declare -A trees=([before]=$work/tree [after]=$PWD)

for side in before after; do
  for package in "${packages[@]}"; do
    go test -C "${trees[$side]}" -c -o "$work/$side/$package.test" "./$package"
  done
done
for turn in $(seq "$turns"); do
  echo "turn $turn of $turns" >&2
  for package in "${packages[@]}"; do
    for side in before after; do
      (cd "${trees[$side]}/$package" && "$work/$side/$package.test" -test.run NONE -test.bench "$benchmarks") >>"$work/results/$side" ||
        { tail "$work/results/$side" >&2 && exit 1; }
    done
  done
done
cd "$work/results"
go run golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da before after
