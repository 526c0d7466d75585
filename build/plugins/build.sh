#!/usr/bin/env bash
# Rebuilds the language modules under plugins/languages from pinned sources.
#
#   build.sh [PLUGIN...]           write the modules; third-party objects are kept between runs
#   build.sh --check [PLUGIN...]   build from nothing, and fail unless every byte is as committed
#
# The bytes depend on the compiler, so this needs Debian 12 and Go. It installs the rest.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
languages=$(cd "$here/../../plugins/languages" && pwd)

runtime_module=github.com/tree-sitter/go-tree-sitter@v0.25.0
runtime_sum='h1:sx6kcg8raRFCvc9BnXglke6axya12krCJF5xJ2sftRU='
debian_packages=(clang-14 lld-14 wasi-libc libclang-rt-14-dev-wasm32 zstd)
target=(--target=wasm32-wasi -O2 -mbulk-memory -msign-ext)
cflags=("${target[@]}" -std=gnu11 -DNDEBUG -DHAVE_ENDIAN_H -D_WASI_EMULATED_PROCESS_CLOCKS)

die() {
  echo "build.sh: $*" >&2
  exit 1
}

install_tools() {
  local missing=() package as_root=()
  for package in "${debian_packages[@]}"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  command -v npm >/dev/null || missing+=(npm)
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || die "needs Debian 12, with ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=300 update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}"
}

# Prints the folder that holds the source of tree-sitter's runtime.
fetch_runtime() {
  local answer
  answer=$(cd "$work" && go mod download -json "$runtime_module") || die "cannot download $runtime_module: $answer"
  grep -qF "\"Sum\": \"$runtime_sum\"" <<<"$answer" || die "$runtime_module does not match its pinned hash"
  sed -n 's/^[[:space:]]*"Dir": "\(.*\)",$/\1/p' <<<"$answer"
}

# Unpacks a grammar into $work/PACKAGE. `npm pack` runs none of the package's scripts.
fetch_grammar() {
  local package=$1 sum=$2 archive="$work/${1/@/-}.tgz"
  [[ -f $archive ]] || (cd "$work" && npm pack --silent --ignore-scripts "$package" >/dev/null)
  sha256sum --check --status <<<"$sum  $archive" || die "$package does not match its pinned hash"
  [[ -d $work/$package ]] && return
  mkdir -p "$work/unpacking"
  tar -xzf "$archive" -C "$work/unpacking" --strip-components=1 --exclude=prebuilds
  mv "$work/unpacking" "$work/$package"
}

# Third-party code is compiled from its own folder, so that no path of the builder's gets into a module.
compile_theirs() {
  local folder=$1 source=$2 object=$3
  shift 3
  [[ -f $object ]] || (cd "$folder" && clang-14 "${cflags[@]}" -w -I. "$@" -c "$source" -o "$object")
}

compile_ours() {
  (cd "$languages" && clang-14 "${cflags[@]}" -Wall -Wextra -Werror -Icore -isystem "$runtime/include" -c "$1" -o "$2")
}

build_core() {
  local source
  # WASI has no dup, which only tree-sitter's debugging graphs call.
  compile_theirs "$runtime/src" lib.c "$work/runtime.o" -I../include '-Ddup(fd)=-1'
  core_objects=("$work/runtime.o")
  for source in "$languages"/core/*.c; do
    source=$(basename "$source" .c)
    compile_ours "core/$source.c" "$work/core-$source.o"
    core_objects+=("$work/core-$source.o")
  done
}

build_plugin() {
  local plugin=$1 grammar=$2 part objects=("$work/$1-table.o")
  compile_ours "$plugin/table.c" "$work/$plugin-table.o"
  for part in parser scanner; do
    [[ -f $grammar/$part.c ]] || continue
    compile_theirs "$grammar" "$part.c" "$work/$plugin-$part.o"
    objects+=("$work/$plugin-$part.o")
  done
  # With the stack first, an overflow traps and does not overwrite data. With no -O here, clang does not run
  # a wasm-opt that it happens to find.
  clang-14 --target=wasm32-wasi -Wl,--stack-first,-z,stack-size=1048576,--strip-all \
    "${core_objects[@]}" "${objects[@]}" -lwasi-emulated-process-clocks -o "$work/$plugin.wasm"
  /usr/bin/zstd -19 --single-thread -qf "$work/$plugin.wasm" -o "$work/$plugin.wasm.zst"
  deliver "$work/$plugin.wasm.zst" "$plugin/plugin.wasm.zst"
}

add_notice() {
  grep -qxF "== $1" "$work/NOTICE" || { printf '\n== %s\n\n' "$1" && cat "$2"; } >>"$work/NOTICE"
}

deliver() {
  if cmp -s "$1" "$languages/$2"; then
    echo "same     $2"
  elif $check; then
    echo "DIFFERS  $2"
    stale=true
  else
    install -m 644 "$1" "$languages/$2"
    echo "wrote    $2"
  fi
}

check=false stale=false
if [[ ${1-} == --check ]]; then
  check=true
  shift
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
else
  recipe=$(cat "$here/build.sh" "$here/grammars.txt" | sha256sum | cut -c1-16)
  work=${XDG_CACHE_HOME:-$HOME/.cache}/bugmap-build/plugins-$recipe
  mkdir -p "$work"
fi
for plugin in "$@"; do
  grep -q "^$plugin " "$here/grammars.txt" || die "grammars.txt has no plugin named $plugin"
done

install_tools
runtime=$(fetch_runtime)
build_core
echo "The modules in these folders hold code from the following, under the terms given here." >"$work/NOTICE"
add_notice "$runtime_module" "$runtime/LICENSE"
add_notice "ICU, in tree-sitter's runtime" "$runtime/src/unicode/LICENSE"
add_notice wasi-libc /usr/share/doc/wasi-libc/copyright
while read -r plugin package folder sum <&3; do
  (($# == 0)) || [[ " $* " == *" $plugin "* ]] || continue
  fetch_grammar "$package" "$sum"
  add_notice "$package" "$work/$package/LICENSE"
  build_plugin "$plugin" "$work/$package/$folder"
done 3< <(grep -v '^#' "$here/grammars.txt")
(($#)) || deliver "$work/NOTICE" NOTICE
if $stale; then
  die "the committed modules are not what their sources build: run build/plugins/build.sh"
fi
