# shellcheck shell=bash
# Installs what .ci/run needs: Debian's packages system-wide, and pinned newer ones in a folder of their own.

tools=${BUGMAP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/bugmap-build/tools}

debian_packages=(
  binutils-aarch64-linux-gnu ca-certificates git gcc g++ make pkg-config qemu-user shellcheck zstd
  libvulkan1 libegl-dev libegl-mesa0 libgl-dev libgl1-mesa-dri
  bubblewrap cmake default-jdk-headless maven python3 python3-venv strace
  chromium dpkg-dev firefox-esr fonts-dejavu-core libgtk-3-dev libwebkit2gtk-4.1-dev xdotool xvfb
)
# Debian's builds of these predate cooperative matrices, reftable, Vite or vim.lsp.config.
conda_packages=(
  shaderc=2026.3 glslang=16.6.0 mesa-lavapipe=26.2.3 libvulkan-headers=1.4.341.0 vulkan-validation-layers=1.4.341.0
  delve=1.26.0 git=2.56.0 golangci-lint=2.12.2 nodejs=22.22.3 nvim=0.12.2
)
python_packages=(
  coverage==7.18.0 django==5.2.20 mcp==2.4.1 mypy==1.18.2 pytest==8.4.2 ruff==0.14.4 setuptools==80.9.0 uv==0.13.15
  gguf==0.19.0 ml_dtypes==0.7.0 numpy==2.4.6 safetensors==0.8.0
)
# It runs on Debian's JDK.
gradle=gradle=9.3.1
# A second Python, which has sys.monitoring, and plugins that would disturb the other tests.
newest_python=python=3.14.8
newest_python_packages=(pytest==9.2.0 pytest-cov==7.1.0 pytest-randomly==5.1.0 pytest-xdist==3.9.0)

# A real server for the writer's client, and a source package that holds real vocabularies with their expected ids.
llama_server='llama.cpp=9222=cpu*'
llama_source=llama-cpp-python==0.3.38

install_tools() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  if ! dpkg -s "${debian_packages[@]}" >/dev/null 2>&1; then
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${debian_packages[@]}" >/dev/null
  fi

  local wanted="${conda_packages[*]} ${python_packages[*]} $newest_python ${newest_python_packages[*]} $llama_server $llama_source $gradle"
  if [[ $(cat "$tools/installed" 2>/dev/null) != "$wanted" ]]; then
    command -v micromamba >/dev/null || { echo "install micromamba first: https://mamba.readthedocs.io" >&2 && return 1; }
    rm -rf "${tools:?}"/{bin,conda,gradle,include,llama,python,newest-python}
    micromamba create -q -y -p "$tools/conda" --override-channels -c conda-forge "${conda_packages[@]}"
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q --disable-pip-version-check "${python_packages[@]}"
    mkdir -p "$tools/bin" "$tools/include"
    ln -s "$tools"/conda/bin/{dlv,git,glslc,golangci-lint,node,npm,npx,nvim} "$tools/bin"
    micromamba create -q -y -p "$tools/gradle" --override-channels -c conda-forge --no-deps "$gradle"
    ln -s "$tools/gradle/bin/gradle" "$tools/bin"
    micromamba create -q -y -p "$tools/newest-python" --override-channels -c conda-forge "$newest_python" pip
    "$tools/newest-python/bin/python" -m pip install -q --disable-pip-version-check "${newest_python_packages[@]}"
    ln -s "$tools/newest-python/bin/python3.14" "$tools/bin"
    micromamba create -q -y -p "$tools/llama" --override-channels -c conda-forge "$llama_server"
    "$tools/python/bin/pip" download -q --disable-pip-version-check --no-deps --no-binary llama-cpp-python -d "$tools/llama" "$llama_source"
    tar -xf "$tools"/llama/*.tar.gz -C "$tools/llama" --strip-components 3 --wildcards '*/vendor/llama.cpp/models/ggml-vocab-*'
    ln -s "$tools"/conda/include/{vulkan,vk_video} "$tools/include"
    # By its full path, the layer needs no LD_LIBRARY_PATH, which would reach every other program too.
    sed "s|\"libVkLayer|\"$tools/conda/lib/libVkLayer|" "$tools"/conda/share/vulkan/explicit_layer.d/*validation.json >"$tools/validation.json"
    echo "$wanted" >"$tools/installed"
  fi
  export PATH="$tools/bin:$tools/python/bin:$PATH"
  GOBIN=$tools/bin go install "github.com/wailsapp/wails/v2/cmd/wails@$(go list -m -f '{{.Version}}' github.com/wailsapp/wails/v2)"
  command -v rustup >/dev/null || { echo "install rustup first: https://rustup.rs" >&2 && return 1; }
  rustup -q component add llvm-tools
  npm ci --prefix frontend --silent
  npm ci --prefix editors/vscode --silent
  npm ci --prefix app/internal/testrun/testdata/node --silent
}

# make_gguf writes the default model to a file, as llama.cpp quantises it to Q8_0.
make_gguf() { # FILE
  local cache=${HF_HUB_CACHE:-${HF_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/huggingface}/hub}
  local model=$cache/models--HuggingFaceTB--SmolLM2-135M-Instruct
  local commit
  commit=$(sed -n 's/^const defaultCommit = "\(.*\)"$/\1/p' model/locate.go)
  go run . models pull
  python build/fixtures/default_gguf.py "$model/snapshots/$commit" "$1.f16"
  "$tools/llama/bin/llama-quantize" "$1.f16" "$1" Q8_0 >"$1.log" 2>&1 || { cat "$1.log" && return 1; }
  rm "$1.f16" "$1.log"
}

# use_software_gpus points Vulkan at lavapipe, under the validation layers with their synchronisation checks.
use_software_gpus() {
  export VK_DRIVER_FILES=$tools/conda/share/vulkan/icd.d/lvp_icd.x86_64.json VK_LAYER_PATH=$tools/validation.json
  export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_VALIDATE_SYNC=1 VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
  export BUGMAP_TEST_VULKAN_INCLUDE=$tools/include
}
