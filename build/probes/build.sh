#!/usr/bin/env bash
# Rebuilds the shipped probes: build/probes/build.sh FOLDER [FLAGS OF bugmap train...]
# FOLDER keeps the clones and the bug sets. It takes about three hours on two cores, and a
# stopped run goes on where it was. Another processor rounds differently, so the bytes will differ.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?name a folder to work in}"/{clones,sets}
work=$(cd "$1" && pwd)
go build -C "$here/../.." -o "$work/bugmap" .
go build -C "$here/../.." -o "$work/fitprior" ./app/internal/lab/train/fitprior
shipped=$here/../../probe/shipped
cd "$work"

clone() { # OWNER/NAME COMMIT
  [[ -d clones/${1#*/} ]] || git clone --quiet "https://github.com/$1" "clones/${1#*/}"
  git -C "clones/${1#*/}" checkout --quiet --detach "$2"
}

mine() { # LIST SET
  mkdir -p "$2"
  grep -v '^#' "$here/$1" | while read -r repository commit count; do
    name=${repository#*/}
    [[ -f $2/$name.jsonl ]] && continue
    clone "$repository" "$commit"
    ./bugmap eval import --from-history "clones/$name" --fixes "$count" -o "$2/$name.jsonl"
  done
  cat "$2"/*.jsonl >"sets/$2.jsonl"
}

mine histories.txt fixes
mine prior-histories.txt prior-fixes

grep -v '^#' "$here/releases.txt" | while read -r release repository commit count; do
  [[ -f sets/$release.jsonl ]] && continue
  clone "$repository" "$commit"
  ./bugmap eval import "$release" "clones/${repository#*/}" --sample "$count" -o "sets/$release.jsonl"
done

# The last two patterns hold back some contest tasks and some LeetCode problems.
./bugmap train sets/{fixes,condefects,debugbench}.jsonl --mutants sets/fixes.jsonl --mutants sets/debugbench.jsonl \
  --exclude=sets/{defects4j-files,bugsinpy-files,humanevalfix,quixbugs}.jsonl \
  --hold-back={zxing,spoon,dask,caddy,'abc2[23]*','c*-*'} \
  --read 4000 --from-scratch --force -o "$shipped/smollm2-135m.safetensors" "${@:2}"

./bugmap train sets/fixes.jsonl --mutants sets/fixes.jsonl --mutant-count 700 \
  --exclude=sets/{defects4j-files,bugsinpy-files,humanevalfix,quixbugs}.jsonl --hold-back={zxing,caddy} \
  --read 1500 --portable --heads 2 --from-scratch --force -o "$shipped/portable.safetensors" "${@:2}"

# Each probe is calibrated on projects that neither its heads nor its prior learnt from.
cat sets/{defects4j-files,bugsinpy-files,humanevalfix,quixbugs}.jsonl >sets/tests.jsonl
./fitprior -fixes sets/prior-fixes.jsonl -exclude sets/tests.jsonl -hold-back zxing,spoon,dask,caddy,pdfbox,dvc \
  "$shipped/smollm2-135m.safetensors"
./fitprior -fixes sets/prior-fixes.jsonl -exclude sets/tests.jsonl -hold-back zxing,caddy,pdfbox,dvc \
  "$shipped/portable.safetensors"

# A new probe takes the prior of the portable one that is built in. This one's heads learn from the latest fixes of the
# prior's histories, and are calibrated on all of those that it held back.
go build -C "$here/../.." -o "$work/bugmap" .
for set in prior-fixes/*.jsonl; do
  case $(basename "$set" .jsonl) in
    zxing | caddy | pdfbox | dvc) cat "$set" ;;
    *) head -n 100 "$set" ;;
  esac
done >sets/wide.jsonl
./bugmap train --model HuggingFaceTB/SmolLM2-360M-Instruct sets/{wide,condefects,debugbench}.jsonl \
  --mutants sets/wide.jsonl --mutants sets/debugbench.jsonl --exclude sets/tests.jsonl \
  --hold-back={zxing,caddy,pdfbox,dvc,'abc2[23]*','c*-*'} \
  --read 4000 --from-scratch --force -o "$shipped/smollm2-360m.safetensors" "${@:2}"
