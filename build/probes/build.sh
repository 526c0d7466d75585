#!/usr/bin/env bash
# Rebuilds the shipped probes: build/probes/build.sh FOLDER [FLAGS OF bugmap train...]
# FOLDER keeps the clones and the bug sets. It takes about two hours on two cores, and a
# stopped run goes on where it was. Another processor rounds differently, so the bytes will differ.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?name a folder to work in}"/{clones,sets,fixes}
work=$(cd "$1" && pwd)
go build -C "$here/../.." -o "$work/bugmap" .
cd "$work"

clone() { # OWNER/NAME COMMIT
  [[ -d clones/${1#*/} ]] || git clone --quiet "https://github.com/$1" "clones/${1#*/}"
  git -C "clones/${1#*/}" checkout --quiet --detach "$2"
}

grep -v '^#' "$here/histories.txt" | while read -r repository commit count; do
  name=${repository#*/}
  [[ -f fixes/$name.jsonl ]] && continue
  clone "$repository" "$commit"
  ./bugmap eval import --from-history "clones/$name" --fixes "$count" -o "fixes/$name.jsonl"
done
cat fixes/*.jsonl >sets/fixes.jsonl

grep -v '^#' "$here/releases.txt" | while read -r release repository commit count; do
  [[ -f sets/$release.jsonl ]] && continue
  clone "$repository" "$commit"
  ./bugmap eval import "$release" "clones/${repository#*/}" --sample "$count" -o "sets/$release.jsonl"
done

# The last two patterns hold back some contest tasks and some LeetCode problems.
./bugmap train sets/{fixes,condefects,debugbench}.jsonl --mutants sets/fixes.jsonl --mutants sets/debugbench.jsonl \
  --exclude=sets/{defects4j-files,bugsinpy-files,humanevalfix,quixbugs}.jsonl \
  --hold-back={zxing,spoon,dask,caddy,'abc2[23]*','c*-*'} \
  --read 4000 --from-scratch --force -o "$here/../../probe/shipped/smollm2-135m.safetensors" "${@:2}"

./bugmap train sets/fixes.jsonl --mutants sets/fixes.jsonl --mutant-count 700 \
  --exclude=sets/{defects4j-files,bugsinpy-files,humanevalfix,quixbugs}.jsonl --hold-back={zxing,caddy} \
  --read 1500 --portable --heads 2 --from-scratch --force -o "$here/../../probe/shipped/portable.safetensors" "${@:2}"
