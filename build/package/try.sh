#!/usr/bin/env bash
# Installs packages of build/packages away from the checkout, and has each scan a project as a new user would: not as
# root, and with an empty home folder. Run it as root on a machine that can be thrown away, as it installs the .deb.
# windows needs wine, wine64 and binutils-mingw-w64-x86-64.
#
#   build/package/try.sh [archive | offline | deb | go-install | windows]...
set -euo pipefail
cd "$(dirname "$0")/../.."
packages=$PWD/build/packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cp -R examples/python/invoice "$work/project"

as_new_user() { # COMMAND...; it keeps only what says how to reach the network
  local network=() home=$work/home
  mapfile -t network < <(env | grep -iE '^(\w+_proxy|ssl_cert_\w+|hf_endpoint|hf_hub_\w+_timeout|goproxy|gosumdb|goflags)=')
  [[ -e $home ]] || install -d -o nobody "$home"
  (cd "$work" && setpriv --reuid nobody --regid nogroup --clear-groups env -i HOME="$home" PATH="$(go env GOROOT)/bin:/usr/bin:/bin" "${network[@]}" "$@")
}

scans() { # COMMAND...
  local said
  said=$("$@" scan --top 1 project)
  grep -E '^#1 project.invoice\.py:[0-9]+ in ' <<<"$said"
}

# Go needs ProcessPrng, which Wine 8 lacks. This forwards it to an older function that does the same.
lend_wine_random_numbers() {
  local library=$work/home/.wine/drive_c/windows/system32/bcryptprimitives.dll
  [[ ! -e $library ]] || return 0
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/forward.def"
  x86_64-w64-mingw32-ld --shared --entry 0 "$work/forward.def" -o "$library"
}

(($#)) || set -- archive offline deb go-install windows
for way; do
  echo "== $way"
  rm -rf "${work:?}"/{home,bugmap*}
  case $way in
  archive)
    tar -xf "$packages"/bugmap-[0-9]*-linux-amd64.tar.gz -C "$work"
    scans as_new_user "$work"/bugmap-*/bugmap
    ;;
  offline)
    tar -xf "$packages"/bugmap-*-linux-amd64-offline.tar.gz -C "$work"
    scans as_new_user unshare --map-current-user --net "$work"/bugmap-*/bugmap
    ;;
  deb)
    apt-get install -y -qq --reinstall "$packages"/bugmap_*.deb >/dev/null
    scans as_new_user bugmap
    dpkg --purge bugmap >/dev/null
    ;;
  go-install)
    git clone -q --bare . "$work/bugmap.git"
    chown -R nobody "$work/bugmap.git"
    as_new_user sh -c "git clone -q file://$work/bugmap.git ~/bugmap && cd ~/bugmap && go install ."
    scans as_new_user "$work/home/go/bin/bugmap"
    ;;
  windows)
    unzip -q "$packages"/bugmap-*-windows-amd64-offline.zip -d "$work"
    as_new_user WINEDEBUG=-all wineboot --init
    lend_wine_random_numbers
    scans as_new_user WINEDEBUG=-all wine "$work"/bugmap-*/bugmap.exe
    as_new_user wineserver --wait
    ;;
  *) echo "there is no way $way" >&2 && exit 2 ;;
  esac
done
