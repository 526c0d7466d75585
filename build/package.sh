#!/usr/bin/env bash
# Builds packages into build/packages, with their checksums. With no arguments, it builds all that Debian can.
#
#   build/package.sh [SYSTEM-ARCH | SYSTEM-ARCH-offline | deb | windows-app | macos-app]...
#
# The apps need wails. deb also needs dpkg-dev, libgtk-3-dev, libwebkit2gtk-4.1-dev and libegl-dev. macos-app needs a Mac.
# On a Mac, MOLTENVK names the folder of a libMoltenVK.dylib, with its LICENSE, to put into the packages for macOS.
set -euo pipefail
cd "$(dirname "$0")/.."
export GOFLAGS=${GOFLAGS--trimpath}

version=$(sed -n 's/.*"productVersion": "\(.*\)".*/\1/p' wails.json)
out=$PWD/build/packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

add_papers() { # FOLDER GO-TAGS; GOOS and GOARCH say for which system
  cp LICENSE "$1"
  build/package/licences.sh "$2" >"$1/THIRD-PARTY.txt"
  git ls-files -z README.md docs examples | tar --null -T - -cf - | tar -xf - -C "$1"
}

add_moltenvk() { # FOLDER PAPERS
  [[ -n ${MOLTENVK-} ]] || return 0
  mkdir -p "$1"
  cp "$MOLTENVK/libMoltenVK.dylib" "$1"
  { printf '\n\n==== MoltenVK\n\n' && cat "$MOLTENVK/LICENSE"; } >>"$2/THIRD-PARTY.txt"
}

# The export checks the model against its pinned hashes.
add_model() { # FOLDER
  if [[ ! -e $work/model.tar ]]; then
    (unset GOOS GOARCH && CGO_ENABLED=0 go run . models pull && CGO_ENABLED=0 go run . models export -o "$work/model.tar")
  fi
  mkdir "$1/model"
  tar -xf "$work/model.tar" -C "$1/model" --exclude bugmap-model.json
  { printf 'SmolLM2-135M-Instruct is by Hugging Face, unchanged, and under this licence.\n\n' && cat LICENSE; } >"$1/model/LICENSE"
}

pack() { # NAME, a folder in $work
  rm -f "$out/$1".{zip,tar.gz}
  if [[ $1 == *windows* ]]; then
    (cd "$work" && zip -qr "$out/$1.zip" "$1")
  else
    tar -czf "$out/$1.tar.gz" -C "$work" --owner 0 --group 0 "$1"
  fi
  rm -r "${work:?}/$1"
}

command_line() { # SYSTEM-ARCH, perhaps with -offline
  local name=bugmap-$version-$1 system arch offline
  IFS=- read -r system arch offline <<<"$1"
  export GOOS=${system/macos/darwin} GOARCH=$arch CGO_ENABLED=0
  go build -ldflags '-s -w' -o "$work/$name/" .
  add_papers "$work/$name" ""
  [[ $system != macos ]] || add_moltenvk "$work/$name" "$work/$name"
  [[ -z $offline ]] || add_model "$work/$name"
  pack "$name"
}

app() { # PLATFORM WAILS-ARGUMENTS...; it lands in build/bin
  wails build -s -m -skipbindings -clean -v 0 -platform "$@"
}

deb() {
  local root=$work/debian/bugmap arch depends
  arch=$(dpkg --print-architecture)
  app "linux/$arch" -tags egl
  install -D build/bin/bugmap -t "$root/usr/bin"
  install -Dm644 build/package/bugmap.desktop -t "$root/usr/share/applications"
  install -Dm644 build/appicon.svg "$root/usr/share/icons/hicolor/scalable/apps/bugmap.svg"
  mkdir -p "$root/DEBIAN" "$root/usr/share/doc/bugmap"
  add_papers "$root/usr/share/doc/bugmap" desktop,production,webkit2_41,egl
  mv "$root"/usr/share/doc/bugmap/{LICENSE,copyright}
  touch "$work/debian/control"
  depends=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/bugmap" | cut -d= -f2-)
  cat >"$root/DEBIAN/control" <<CONTROL
Package: bugmap
Version: $version
Architecture: $arch
Maintainer: The bugmap project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: $depends, ca-certificates, git
Recommends: bubblewrap, libvulkan1
Description: shows where the bug probably is
 A small language model reads source code on your own GPU or CPU, and ranks its
 lines. Failing tests sharpen the ranking, and small repairs are checked.
CONTROL
  dpkg-deb --root-owner-group -Zgzip --build "$root" "$out" >/dev/null
}

windows_app() {
  local name=bugmap-app-$version-windows-amd64
  app windows/amd64
  install -D build/bin/bugmap.exe "$work/$name/bugmap-app.exe"
  GOOS=windows GOARCH=amd64 add_papers "$work/$name" desktop,production
  pack "$name"
}

macos_app() {
  local name=bugmap-app-$version-macos
  app darwin/universal
  mkdir "$work/$name"
  cp -R build/bin/bugmap.app "$work/$name"
  add_papers "$work/$name" desktop,production
  add_moltenvk "$work/$name/bugmap.app/Contents/Frameworks" "$work/$name"
  codesign --force --deep --sign - "$work/$name/bugmap.app" # with no identity, which a Mac with Apple's chip needs at least
  pack "$name"
}

(($#)) || set -- {linux,macos,windows}-{amd64,arm64} {linux,windows}-amd64-offline deb windows-app
mkdir -p "$out"
for target; do
  echo "$target"
  case $target in
  deb | windows-app | macos-app) ("${target/-/_}") ;;
  *)
    [[ $target =~ ^(linux|macos|windows)-(amd64|arm64)(-offline)?$ ]] || { sed -n '2,7s/^# \{0,1\}//p' build/package.sh >&2 && exit 2; }
    (command_line "$target")
    ;;
  esac
done
cd "$out"
shasum -a 256 bugmap* >SHA256SUMS
cat SHA256SUMS
