# The packages that only a Mac can build. build/package.sh builds the others on Debian.
name: macOS packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install Wails
        run: go install "github.com/wailsapp/wails/v2/cmd/wails@$(go list -m -f '{{.Version}}' github.com/wailsapp/wails/v2)"
      - name: Fetch MoltenVK
        env:
          GH_TOKEN: ${{ github.token }}
        working-directory: ${{ runner.temp }}
        run: |
          gh release download v1.4.2 --repo KhronosGroup/MoltenVK --pattern MoltenVK-macos.tar
          shasum -a 256 -c <<<"f95765a6229cb7b915990a2890ce12ebe36a730b021545d3d52ae69ce4c4024e  MoltenVK-macos.tar"
          tar -xf MoltenVK-macos.tar
          cp MoltenVK/MoltenVK/dynamic/dylib/macOS/libMoltenVK.dylib MoltenVK
      - name: Build
        env:
          MOLTENVK: ${{ runner.temp }}/MoltenVK
        run: build/package.sh macos-arm64 macos-amd64 macos-app
      - name: Scan an example with the archive
        working-directory: ${{ runner.temp }}
        run: |
          tar -xf "$GITHUB_WORKSPACE"/build/packages/bugmap-*-macos-arm64.tar.gz
          cd bugmap-*-macos-arm64
          ./bugmap doctor
          ./bugmap scan examples/python/invoice
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: build/packages
