#!/usr/bin/env bash
# Prints the licences of all that is inside a bugmap for GOOS and GOARCH, built with the tags in the first argument.
set -euo pipefail
cd "$(dirname "$0")/../.."
shopt -s nullglob nocaseglob

show() { # TITLE FILE...
  (($# > 1)) || { echo "$1 has no licence file" >&2 && exit 1; }
  printf '\n\n==== %s\n\n' "$1"
  cat "${@:2}"
}
modules() { go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' "$@"; }

echo "bugmap holds the following work of others."
show "Go" "$(go env GOROOT)"/LICENS[E]
linked=$(modules -tags "$1" . && GOOS=wasip1 GOARCH=wasm modules ./plugins/runners/module)
while read -r module folder; do
  show "$module" "$folder"/{licen[cs]e,copying,unlicense,notice}*
done < <(sort -u <<<"$linked")
show "The parsers of the language plugins" plugins/languages/NOTICE
for file in frontend/dist/LICENSE*; do show "The app's page: ${file##*/}" "$file"; done
